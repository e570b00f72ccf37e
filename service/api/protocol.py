"""HTTP/1.1, for clients that offer to upgrade it."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_OFFER = b"\r\nUpgrade: h2c\r\n"


class Http(HttpToolsProtocol):
    """Java's client offers HTTP/2 with each request. Uvicorn declines, and loses the body."""

    def data_received(self, data: bytes) -> None:
        begins_request = self.cycle is None or self.cycle.response_complete
        if begins_request and -1 < data.find(_OFFER, 0, 8192) <= data.find(b"\r\n\r\n"):
            data = data.replace(_OFFER, b"\r\n", 1)
        super().data_received(data)
