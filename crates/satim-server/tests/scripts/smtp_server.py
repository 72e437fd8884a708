"""An SMTP server on loopback that demands TLS and a login, and prints each mail as a JSON line.

Usage: smtp_server.py starttls|implicit CERTIFICATE KEY
"""

import asyncio
import email
import email.policy
import json
import ssl
import sys
from collections import Counter

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Mailbox:
    def __init__(self) -> None:
        self.greeted: Counter[str] = Counter()

    async def handle_EHLO(
        self,
        _server: SMTP,
        session: Session,
        _envelope: Envelope,
        name: str,
        responses: list[str],
    ) -> list[str]:
        # As Google's relay does.
        if name in ("localhost", "[127.0.0.1]"):
            return ["421 4.7.0 Try again later, closing connection. (EHLO)"]
        session.host_name = name
        return responses

    async def handle_MAIL(
        self,
        _server: SMTP,
        _session: Session,
        envelope: Envelope,
        address: str,
        _options: list[str],
    ) -> str:
        if address.startswith("stranger@"):
            return "550 This address may not send"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(
        self,
        _server: SMTP,
        _session: Session,
        envelope: Envelope,
        address: str,
        _options: list[str],
    ) -> str:
        # As Postfix does, which waits for the recipient before it refuses a sender.
        if envelope.mail_from.startswith("guest@"):
            return "553 5.7.1 Sender address rejected: not owned by user shop"
        if address.endswith(".con"):
            return "450 4.1.2 Recipient address rejected: Domain not found"
        if address.startswith("nobody@"):
            return f"550 5.1.1 <{address}> is unknown"
        self.greeted[address] += 1
        if address.startswith("busy@") and self.greeted[address] == 1:
            return "451 4.7.0 Too many messages, slow down"
        if address.startswith("stalled@") and self.greeted[address] == 2:
            print("stalling", flush=True)
            await asyncio.Future()
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(
        self, server: SMTP, session: Session, envelope: Envelope
    ) -> str:
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        summary = {
            "recipients": envelope.rcpt_tos,
            "greeting": session.host_name,
            "headers": {name: str(value) for name, value in mail.items()},
            "text": mail.get_body().get_content(),
            "plain": mail.get_body(("plain",)).get_content(),
            "attachments": {
                part.get_filename(): part.get_content().hex()
                for part in mail.iter_attachments()
            },
        }
        print(json.dumps(summary), flush=True)
        # It takes the mail, and the sender never learns that.
        if envelope.rcpt_tos[0].startswith("cut@"):
            server.transport.abort()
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
    mailbox = Mailbox()

    def connection() -> SMTP:
        return SMTP(
            mailbox,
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
