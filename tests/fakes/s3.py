"""The four object calls of S3, by path."""

from tests.fakes.server import FakeServer


class FakeS3(FakeServer):
    def __init__(self):
        super().__init__()
        self.objects = {}

    def handle(self, request):
        assert request.headers["Authorization"].startswith("AWS4-HMAC-SHA256 ")
        if request.method == "PUT":
            self.objects[request.path] = request.raw
            return 200, b""
        if request.method == "DELETE":
            self.objects.pop(request.path, None)
            return 204, b""
        if request.path not in self.objects:
            return 404, b""
        data = self.objects[request.path]
        return 200, b"" if request.method == "HEAD" else data, {"Content-Length": str(len(data))}
