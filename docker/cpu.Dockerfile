# docker build -f docker/cpu.Dockerfile -t reasoning-factory:cpu .
FROM python:3.11-slim
# Ray's launcher needs the first two, KubeRay's probes the third, and the sandboxes the last.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openssh-client rsync wget libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY constraints.txt .
# PyPI's torch would bring several GB of CUDA.
ARG TORCH_SOURCE="--index-url https://download.pytorch.org/whl/cpu"
RUN pip install --no-cache-dir --no-deps --constraint constraints.txt $TORCH_SOURCE torch
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . boto3
ENV RAY_USAGE_STATS_ENABLED=0 HF_HUB_DISABLE_TELEMETRY=1
# `ray job stop` would kill a job after 3 s, before it has committed and taken down its teacher.
ENV RAY_JOB_STOP_WAIT_TIME_S=120
CMD ["factory", "--help"]
