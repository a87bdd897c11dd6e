---
apiVersion: v1
kind: List
items:
  - apiVersion: serving.kserve.io/v1alpha1
    kind: ClusterServingRuntime
    metadata:
      name: kserve-sklearnserver
      annotations: {serving.kserve.io/server-type: sklearnserver}
    spec:
      supportedModelFormats: [{name: sklearn, version: "1", autoSelect: true, priority: 1}]
      protocolVersions: [v1, v2]
      annotations: &metrics {prometheus.kserve.io/port: "8080", prometheus.kserve.io/path: /metrics}
      containers:
        - name: kserve-container
          image: $(kserve-sklearnserver)
          args: ["--model_name={{.Name}}", --model_dir=/mnt/models, --http_port=8080]
          resources: &resources
            requests: {cpu: "1", memory: 2Gi}
            limits: {cpu: "1", memory: 2Gi}
          securityContext: &unprivileged
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}

  - apiVersion: serving.kserve.io/v1alpha1
    kind: ClusterServingRuntime
    metadata:
      name: kserve-xgbserver
      annotations: {serving.kserve.io/server-type: xgbserver}
    spec:
      supportedModelFormats: [{name: xgboost, version: "2", autoSelect: true, priority: 1}]
      protocolVersions: [v1, v2]
      annotations: *metrics
      containers:
        - name: kserve-container
          image: $(kserve-xgbserver)
          args: ["--model_name={{.Name}}", --model_dir=/mnt/models, --http_port=8080, --nthread=1]
          resources: *resources
          securityContext: *unprivileged

  - apiVersion: serving.kserve.io/v1alpha1
    kind: ClusterServingRuntime
    metadata:
      name: kserve-huggingfaceserver
      annotations: {serving.kserve.io/server-type: huggingfaceserver}
    spec:
      supportedModelFormats: [{name: huggingface, version: "1", autoSelect: true, priority: 1}]
      protocolVersions: [v2, v1]
      annotations: *metrics
      containers:
        - name: kserve-container
          image: $(kserve-huggingfaceserver)
          args: ["--model_name={{.Name}}"]
          env: [{name: LMCACHE_USE_EXPERIMENTAL, value: "True"}]
          resources: *resources
          securityContext: *unprivileged
          # PyTorch's workers need more shared memory than a container has by default.
          volumeMounts: [{name: devshm, mountPath: /dev/shm}]
      volumes: [{name: devshm, emptyDir: {medium: Memory}}]

  # Downloads a model before its server starts.
  - apiVersion: serving.kserve.io/v1alpha1
    kind: ClusterStorageContainer
    metadata:
      name: default
    spec:
      workloadType: initContainer
      supportsMultiModelDownload: true
      supportedUriFormats:
        - prefix: s3://
        - prefix: gs://
        - prefix: hf://
        - prefix: hdfs://
        - prefix: webhdfs://
        # Azure's blobs and files too.
        - regex: ^https?://.+/.+
      container:
        name: storage-initializer
        image: $(kserve-storage-initializer)
        resources:
          requests: {cpu: 100m, memory: 100Mi}
          limits: {cpu: "1", memory: 1Gi}
        securityContext: *unprivileged
