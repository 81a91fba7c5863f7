"""An OpenID Connect provider on loopback, which signs in whoever `subject` says and can be told to misbehave."""

import json
import secrets
import time
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID, CLIENT_SECRET = "readerly", "for-tests"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "only"})


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = new_key()
        self.subject, self.claims, self.codes = "4711", {}, {}
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            asked = dict(parse_qsl(address.query))
            provider.codes[code := secrets.token_hex()] = asked | {"sub": provider.subject}
            self.answer(
                302, {}, Location=f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            )
        elif address.path == "/keys":
            self.answer(200, KeySet([provider.key]).as_dict(private=False))
        else:
            paths = {
                "issuer": "",
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
            }
            self.answer(200, {name: provider.issuer + path for name, path in paths.items()})

    def do_POST(self):
        provider, sent = self.server, dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = provider.codes.pop(sent.get("code"), None)
        if not (
            asked
            and self.headers["Authorization"] == "Basic " + b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
            and asked["redirect_uri"] == sent["redirect_uri"]
            and asked["code_challenge"] == create_s256_code_challenge(sent["code_verifier"])
        ):
            return self.answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        claims = {"iss": provider.issuer, "aud": CLIENT_ID, "sub": asked["sub"], "nonce": asked["nonce"]}
        claims |= {"iat": now, "exp": now + 60} | provider.claims
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, provider.signing_key)
        return self.answer(200, {"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
