apiVersion: ray.io/v1
kind: RayJob
metadata: {name: squares}
spec:
  entrypoint: >-
    python -c "import ray; square = ray.remote(lambda n: n * n); print('the sum is', sum(ray.get([square.remote(n) for n in range(10)])))"
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      containers:
        - {name: submitter, image: "docker.io/rayproject/ray:2.61.0"}
  rayClusterSpec:
    rayVersion: 2.61.0
    authOptions: {mode: token}
    headGroupSpec:
      rayStartParams: {num-cpus: "1", object-store-memory: "100000000"}
      template:
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: head
              image: docker.io/rayproject/ray:2.61.0
              resources: {requests: {cpu: 10m}, limits: {cpu: "1", memory: 3Gi}}
