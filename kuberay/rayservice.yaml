# The PAI endpoint, for KubeRay 1.6 or later. It has not been run on Kubernetes.
# Change the image and the corpus. The service account must exist, and reach the corpus.
# It answers at pai-serve-svc:8000, to callers with the key that you first store:
#
#     kubectl create secret generic pai --from-literal=FACTORY_API_KEY=$(openssl rand -hex 32)
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: pai
spec:
  serveConfigV2: |
    http_options: {host: 0.0.0.0, port: 8000}
    applications:
      - name: pai
        route_prefix: /
        import_path: factory.cluster.serve_pai:build
        args:
          corpus: s3://my-bucket/corpora/filings
          teacher: {model: openai/gpt-oss-120b}
  rayClusterConfig:
    rayVersion: "2.60.0"
    authOptions: {mode: token}
    enableInTreeAutoscaling: true
    autoscalerOptions: {version: v2}
    headGroupSpec:
      # A CUDA image sees every GPU of its machine, also those that it was not given.
      rayStartParams: {num-cpus: "0", num-gpus: "0"}
      template:
        spec:
          serviceAccountName: reasoning-factory
          containers:
            - name: head
              image: &image my-registry/reasoning-factory:gpu
              ports: # KubeRay makes its services from these, by name
                - {name: gcs-server, containerPort: 6379}
                - {name: dashboard, containerPort: 8265}
                - {name: serve, containerPort: 8000}
              envFrom: &key [{secretRef: {name: pai}}]
              # On every node, as the application may be built on any.
              env: &workers
                - name: FACTORY_NODE_TYPES
                  value: '[{"count": 4, "resources": {"CPU": 16, "GPU": 1}}]'
              resources:
                limits: {cpu: "6", memory: 28Gi}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            # These GPUs are taken to have 80 GB: add a `nodeSelector` if the cluster has others.
            serviceAccountName: reasoning-factory
            containers:
              - name: worker
                image: *image
                envFrom: *key
                env: *workers
                resources:
                  limits: {cpu: "16", memory: 160Gi, nvidia.com/gpu: "1"}
