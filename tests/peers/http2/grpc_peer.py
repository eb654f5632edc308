"""Either end of the service of `grpc.cjs`: `grpc_peer.py serve|call PORT`."""
import queue
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Callable, Iterator

import grpc


def serve(address: str) -> None:
    abandoned = []

    def upper(request: bytes, context: grpc.ServicerContext) -> bytes:
        if request == b"bad":
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "no good")
        return request.decode().upper().encode()

    def hang(request: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        ended = threading.Event()
        context.add_callback(lambda: (abandoned.append(request), ended.set()))
        yield b"started"
        ended.wait()

    methods = {
        "Upper": grpc.unary_unary_rpc_method_handler(upper),
        "Split": grpc.unary_stream_rpc_method_handler(lambda request, _: iter(request.split())),
        "Join": grpc.stream_unary_rpc_method_handler(lambda requests, _: b" ".join(requests)),
        "Echo": grpc.stream_stream_rpc_method_handler(lambda requests, _: requests),
        "Hang": grpc.unary_stream_rpc_method_handler(hang),
        "Abandoned": grpc.unary_unary_rpc_method_handler(lambda *_: b"%d" % len(abandoned)),
    }
    server = grpc.server(ThreadPoolExecutor(4), [grpc.method_handlers_generic_handler("Words", methods)])
    server.add_insecure_port(address)
    server.start()
    server.wait_for_termination()


def failure_of(action: Callable[[], object]) -> grpc.StatusCode:
    try:
        action()
    except grpc.RpcError as error:
        return error.code()
    return grpc.StatusCode.OK


def call(address: str) -> None:
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
    upper, abandoned = channel.unary_unary("/Words/Upper"), channel.unary_unary("/Words/Abandoned")
    hang = channel.unary_stream("/Words/Hang")

    assert upper("héllo".encode()).decode() == "HÉLLO"
    assert upper(b"a" * 10**6) == b"A" * 10**6
    assert failure_of(lambda: upper(b"bad")) == grpc.StatusCode.INVALID_ARGUMENT
    words = [b"w%d" % number for number in range(200)]
    assert list(channel.unary_stream("/Words/Split")(b" ".join(words))) == words
    assert channel.stream_unary("/Words/Join")(iter(words)) == b" ".join(words)
    outbox = queue.Queue()
    echo = channel.stream_stream("/Words/Echo")(iter(outbox.get, None))
    for word in words[:5]:
        outbox.put(word)
        assert next(echo) == word
    outbox.put(None)
    assert list(echo) == []

    before = int(abandoned(b"how many"))
    assert failure_of(lambda: list(hang(b"wait", timeout=1))) == grpc.StatusCode.DEADLINE_EXCEEDED
    unwanted = hang(b"wait")
    next(unwanted)
    unwanted.cancel()
    assert unwanted.code() == grpc.StatusCode.CANCELLED
    # The server hears of both.
    while int(abandoned(b"how many")) < before + 2:
        pass
    print("all passed")


{"serve": serve, "call": call}[sys.argv[1]](f"127.0.0.1:{sys.argv[2]}")
