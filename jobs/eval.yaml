# Settings of `factory eval`; schemas/eval-config.json lists them all.
# Under `ray job submit`, DIR must be a URL or an absolute path, or it does not outlast the job.
model: Qwen/Qwen3-4B-Instruct-2507
judge: openai/gpt-oss-120b # served once the model has left the GPUs
mode: direct # or prompting, or pai
max_new_tokens: 8192 # a model trained on traces reasons for longer than the official limits

# The π² paper's benchmarks. OfficeQA is gated, and needs HF_TOKEN.
benchmarks:
  - longseal
  - officeqa
  - longbench-v2
  - oolong
  # These are not on the hub, or keep their documents apart:
  # - {name: pi2-bench, path: /mnt/data/pi2-bench/test.jsonl}
  # - {name: loong, subset: financial, path: /mnt/data/loong.jsonl, documents: /mnt/data/doc}
  # - {name: financebench, documents: /mnt/data/financebench/pdfs}
  # - {name: held-out, path: s3://bucket/runs/tables}
