"""An SMTP server on loopback that demands TLS and a login, and prints each mail as a JSON line.

Usage: smtp_server.py starttls|implicit CERTIFICATE KEY
"""

import asyncio
import email
import email.policy
import json
import ssl
import sys

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Mailbox:
    async def handle_RCPT(
        self,
        _server: SMTP,
        _session: Session,
        envelope: Envelope,
        address: str,
        _options: list[str],
    ) -> str:
        if address.startswith("nobody@"):
            return f"550 5.1.1 <{address}> is unknown"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(
        self, _server: SMTP, _session: Session, envelope: Envelope
    ) -> str:
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        summary = {
            "recipients": envelope.rcpt_tos,
            "headers": {name: str(value) for name, value in mail.items()},
            "text": mail.get_body().get_content(),
            "attachments": {
                part.get_filename(): part.get_content().hex()
                for part in mail.iter_attachments()
            },
        }
        print(json.dumps(summary), flush=True)
        return "250 OK"


def check_login(
    _server: SMTP,
    _session: Session,
    _envelope: Envelope,
    _mechanism: str,
    login: LoginPassword,
) -> AuthResult:
    return AuthResult(success=login == (b"shop", b"mail-password"), handled=False)


async def serve(starttls: bool, context: ssl.SSLContext) -> None:
    def connection() -> SMTP:
        return SMTP(
            Mailbox(),
            hostname="localhost",
            tls_context=context if starttls else None,
            require_starttls=starttls,
            authenticator=check_login,
            auth_required=True,
            # aiosmtpd counts only STARTTLS as TLS.
            auth_require_tls=starttls,
        )

    loop = asyncio.get_running_loop()
    server = await loop.create_server(
        connection, "127.0.0.1", 0, ssl=None if starttls else context
    )
    print(f"listening on 127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(sys.argv[2], sys.argv[3])
    asyncio.run(serve(sys.argv[1] == "starttls", tls))
