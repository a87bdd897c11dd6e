# On a runtime that the component ships, with an image far smaller than that runtime's.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: iris}
spec:
  runtimeRef: {name: torch-distributed-cpu}
  trainer:
    image: docker.io/kserve/sklearnserver:v0.20.0
    command:
      - python
      - -c
      - |
        from sklearn import datasets, linear_model
        irises = datasets.load_iris(return_X_y=True)
        print("the accuracy is", linear_model.LogisticRegression(max_iter=1000).fit(*irises).score(*irises))
