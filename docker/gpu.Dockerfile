# docker build -f docker/gpu.Dockerfile -t reasoning-factory:gpu .
# The devel image has the compiler that flash-attn and vLLM's kernels need.
FROM nvidia/cuda:13.0.2-devel-ubuntu24.04
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        python3-dev python3-venv openssh-client rsync wget libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
# Ray's launcher and KubeRay start login shells, which may set PATH anew.
RUN python3 -m venv /opt/factory && echo 'PATH=/opt/factory/bin:$PATH' > /etc/profile.d/factory.sh
ENV PATH=/opt/factory/bin:$PATH
# vLLM pins its own versions, and flash-attn is built against the torch that it brings.
RUN pip install --no-cache-dir 'ray[llm]==2.60.0' boto3 hatchling ninja wheel setuptools psutil
RUN MAX_JOBS=4 pip install --no-cache-dir --no-build-isolation 'flash-attn>=2.8'
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir --no-build-isolation '.[gpu]'
ENV RAY_USAGE_STATS_ENABLED=0 HF_HUB_DISABLE_TELEMETRY=1 VLLM_NO_USAGE_STATS=1
# `ray job stop` would kill a job after 3 s, before it has committed and taken down its teacher.
ENV RAY_JOB_STOP_WAIT_TIME_S=120
CMD ["factory", "--help"]
