"""Calls models from a pod, with the token of the pod's account. It needs only what KServe's scikit-learn image has.

usage: caller.py follow URL | grpc HOST | cost OPEN_URL GUARDED_URL
"""

import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

TOKEN = Path("/var/run/secrets/kubernetes.io/serviceaccount/token").read_text()
IRISES = [[6.8, 2.8, 4.8, 1.4], [5.1, 3.5, 1.4, 0.2]]
SPECIES = [1, 0]
STOP = Path("/tmp/stop")


def connect(url: str) -> HTTPConnection:
    return HTTPConnection(urlsplit(url).netloc, timeout=10)


def predict(connection: HTTPConnection) -> None:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    connection.request("POST", "/v1/models/iris:predict", json.dumps({"instances": IRISES}).encode(), headers)
    answer = connection.getresponse()
    body = answer.read()
    if answer.status != 200 or json.loads(body) != {"predictions": SPECIES}:
        raise HTTPException(f"{answer.status} {body!r}")


def follow(url: str) -> None:
    """Prints a line for each request, until the file STOP appears."""
    while not STOP.exists():
        try:
            predict(connect(url))
            print("ok", flush=True)
        except (OSError, HTTPException) as error:
            print(f"failed at {time.strftime('%T')}: {error}", flush=True)
        time.sleep(0.1)
    STOP.unlink()


def by_grpc(host: str) -> None:
    """Prints the outcome without a token, and with one."""
    import grpc
    from kserve.protocol.grpc import grpc_predict_v2_pb2 as messages
    from kserve.protocol.grpc.grpc_predict_v2_pb2_grpc import GRPCInferenceServiceStub

    contents = {"fp32_contents": [size for iris in IRISES for size in iris]}
    inputs = [{"name": "irises", "datatype": "FP32", "shape": [2, 4], "contents": contents}]
    stub = GRPCInferenceServiceStub(grpc.insecure_channel(host))
    for metadata in ([], [("authorization", f"Bearer {TOKEN}")]):
        try:
            answer = stub.ModelInfer(messages.ModelInferRequest(model_name="iris", inputs=inputs), metadata=metadata, timeout=30)
            print(list(answer.outputs[0].contents.int64_contents))
        except grpc.RpcError as error:
            print(error.code().name)


def milliseconds(connection: HTTPConnection) -> float:
    start = time.perf_counter()
    predict(connection)
    return (time.perf_counter() - start) * 1000


def requests_in_a_second(url: str) -> int:
    connection, end, count = connect(url), time.perf_counter() + 1, 0
    while time.perf_counter() < end:
        predict(connection)
        count += 1
    return count


def cost(*urls: str) -> None:
    """The two models take turns, so that both meet the same load of the machine."""
    connections = [connect(url) for url in urls]
    times = [[milliseconds(connection) for connection in connections] for _ in range(10_500)][500:]
    plain, guarded = (statistics.quantiles(column, n=100) for column in zip(*times, strict=True))
    for title, index in (("median", 49), ("99th percentile", 98)):
        added = guarded[index] - plain[index]
        print(f"    ms for a request, {title}: {guarded[index]:.2f} against {plain[index]:.2f}, {added:.2f} more")
    with ThreadPoolExecutor(4) as callers:
        rates = [[sum(callers.map(requests_in_a_second, [url] * 4)) for url in urls] for _ in range(20)]
    plain_rate, guarded_rate = (statistics.median(column) for column in zip(*rates, strict=True))
    print(f"    requests a second: {guarded_rate:.0f} against {plain_rate:.0f}, {guarded_rate / plain_rate:.2f}x")


{"follow": follow, "grpc": by_grpc, "cost": cost}[sys.argv[1]](*sys.argv[2:])
