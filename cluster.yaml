# A cluster on AWS that scales from zero. docs/cluster.md has the steps.
# Change the region, both images and both instance profiles. This file has not been run on AWS.
cluster_name: reasoning-factory
max_workers: 18
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-west-2
  # Spot instances cannot be stopped, and a stopped node's disk is still paid for.
  cache_stopped_nodes: false
  # With no `security_group`, Ray makes one that admits SSH and the cluster's own nodes, and no more.
auth:
  ssh_user: ubuntu

# One image for all nodes: the head builds the teacher's application, so it needs vLLM too.
docker:
  image: my-registry/reasoning-factory:gpu
  container_name: factory
  run_options:
    - --ulimit nofile=65536:65536
    - --env RAY_AUTH_MODE=token
    - --env RAY_AUTH_TOKEN_PATH=/etc/ray/auth_token
    # By default a node is given up after 30 minutes, which the image may take to arrive.
    - --env RAY_AUTOSCALER_RECONCILE_RAY_INSTALL_STATUS_TIMEOUT_S=7200

# These run on each machine before it pulls the image. For a private one in ECR:
# initialization_commands:
#   - aws ecr get-login-password --region us-west-2 | docker login -u AWS --password-stdin my-registry

# `ray get-auth-token --generate` writes this file.
file_mounts:
  /etc/ray/auth_token: ~/.ray/auth_token
  # For gated models and benchmarks:
  # /root/.cache/huggingface/token: ~/.cache/huggingface/token

head_node_type: head
available_node_types:
  head:
    max_workers: 0
    resources: {CPU: 0}  # it runs the drivers, and takes no tasks
    node_config:
      InstanceType: m6i.2xlarge
      # Ubuntu with Docker, NVIDIA's container toolkit and a driver for CUDA 13, such as AWS's
      # Deep Learning Base GPU AMI. Ray's default is too old.
      ImageId: &machine ami-00000000000000000
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 500, VolumeType: gp3}
      # The role that Ray would make lacks `iam:PassRole`, so it could start no worker below.
      IamInstanceProfile: {Name: reasoning-factory-head}
  cpu:
    min_workers: 0
    max_workers: 16
    resources: {}
    node_config:
      InstanceType: m6i.4xlarge
      ImageId: *machine
      InstanceMarketOptions: {MarketType: spot}
      BlockDeviceMappings: *disk
      # Without one, a worker could not reach your bucket.
      IamInstanceProfile: &profile {Name: reasoning-factory-worker}
  gpu:
    min_workers: 0
    max_workers: 2
    resources: {GPU: 8, "accelerator_type:H100": 1}
    node_config:
      InstanceType: p5.48xlarge
      ImageId: *machine
      BlockDeviceMappings: *disk
      IamInstanceProfile: *profile

# The image has all that is needed. Left out, these would install a nightly Ray.
setup_commands: []
head_setup_commands: []

head_start_ray_commands:
  - ray stop
  # The dashboard stays on loopback: `ray dashboard cluster.yaml` reaches it through SSH.
  - >-
    ray start --head --port=6379 --dashboard-host=127.0.0.1 --metrics-export-port=8080
    --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ray start --address=$RAY_HEAD_IP:6379 --metrics-export-port=8080 --disable-usage-stats
