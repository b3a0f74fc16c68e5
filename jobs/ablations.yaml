# The ablations of the π² paper, and executed traces. See docs/ablations.md.
corpus: s3://my-bucket/pi2/corpora/tables
out: s3://my-bucket/ablations
model: openai/gpt-oss-20b

# The test split of the curated questions is tested as well, as held_out.
benchmarks:
  - longseal
  - officeqa # gated: it needs HF_TOKEN
  - longbench-v2
  - oolong
  # - {name: pi2-bench, path: /mnt/data/pi2-bench/test.jsonl}

curate:
  teacher: openai/gpt-oss-120b
  samples: 1200
  context: {max_tokens: 98304}
train: # as in train_pi2_gpt_oss.yaml
  learning_rate: 2.0e-5
  steps: 200
  batch_size: 8
  max_length: 131072
  template_options: {reasoning_effort: low}
eval:
  judge: openai/gpt-oss-120b
  max_new_tokens: 8192

arms:
  - {name: base, trained: false}
  - {name: back_translation}
  - {name: sampling_with_rejection, curate: {traces: sampled_with_rejection}}
  - {name: sampling_without_rejection, curate: {traces: sampled_without_rejection}}
  - {name: prompting, trained: false, eval: {mode: prompting}}
  - {name: qa_only, curate: {traces: answer_only}}
  - {name: naive_context, curate: {context: {style: naive}}}
  - {name: self_distillation, self_distilled: true}
  - {name: subset_100, train: {samples: 100, steps: 20}}
  - {name: executed, curate: {traces: executed, proposer: code}}
