# One job on a cluster of its own, for KubeRay 1.6 or later. It has not been run on Kubernetes.
# The image holds the job's settings, so edit jobs/everything.yaml before you build it. Then change
# the image and the bucket here. The service account must exist, and reach the bucket.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: reasoning-factory
spec:
  entrypoint: python /app/jobs/everything.py --out s3://my-bucket/everything
  backoffLimit: 3  # each new try resumes
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.60.0"
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    # By default a GPU node would go after 60 s, as between two stages.
    autoscalerOptions: {version: v2, idleTimeoutSeconds: 300}
    headGroupSpec:
      # A CUDA image sees every GPU of its machine, also those that it was not given.
      rayStartParams: {num-cpus: "0", num-gpus: "0"}
      template:
        spec:
          serviceAccountName: reasoning-factory
          containers:
            - name: head
              image: &image my-registry/reasoning-factory:gpu
              env:
                # The worker groups below: a job cannot ask KubeRay how far they scale.
                - name: FACTORY_NODE_TYPES
                  value: >-
                    [{"count": 16, "resources": {"CPU": 15}},
                    {"count": 2, "resources": {"CPU": 160, "GPU": 8}}]
              resources:
                limits: {cpu: "6", memory: 28Gi}
    workerGroupSpecs:
      - groupName: cpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 16
        rayStartParams: {num-gpus: "0"}
        template:
          spec:
            serviceAccountName: reasoning-factory
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "15", memory: 56Gi}
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 2
        rayStartParams: {}
        template:
          spec:
            # Jobs take these GPUs to have 80 GB: add a `nodeSelector` if the cluster has others.
            serviceAccountName: reasoning-factory
            containers:
              - name: worker
                image: *image
                resources:
                  limits: {cpu: "160", memory: 1600Gi, nvidia.com/gpu: "8"}
