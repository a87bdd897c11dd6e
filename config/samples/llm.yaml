# A small language model on llama.cpp, which needs no GPU. It answers in the manner of OpenAI's API.
#
# Apply it once the platform of gateway-api.yaml is Ready with `kserve.llm: {managementState: Managed}`: see docs/kserve.md.
# Anyone who reaches the Gateway can call it, unless it asks for a token: see docs/teams.md.
apiVersion: v1
kind: Namespace
metadata:
  name: models
---
apiVersion: serving.kserve.io/v1alpha2
kind: LLMInferenceService
metadata:
  name: chat
  namespace: models
spec:
  model:
    uri: hf://HuggingFaceTB/SmolLM2-360M-Instruct-GGUF
  router:
    route: {}
    gateway: {}
  # In place of vLLM, which KServe runs by default.
  template:
    containers:
      - name: main
        image: ghcr.io/ggml-org/llama.cpp:server
        command: [/app/llama-server]
        args: [--model, /mnt/models/smollm2-360m-instruct-q8_0.gguf, --ctx-size, "2048", --host, 0.0.0.0, --port, "8000"]
        resources:
          requests: {cpu: 100m, memory: 1Gi}
        securityContext:
          runAsUser: 65532
