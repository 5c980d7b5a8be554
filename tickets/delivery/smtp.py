"""Hand one email to the school's mail server. Touches no database."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from uuid import UUID

from base.encryption import CannotDecrypt, decrypt
from base.language.text import one_line, storable
from tickets.delivery import network
from tickets.delivery.addresses import mailable
from tickets.delivery.letters import Letter
from tickets.delivery.models import MailSettings
from tickets.delivery.problems import NotSent, Problem

_LOGIN_ACCEPTED = 235
_LOGIN_NEEDED = 530
_LONGEST_DETAIL = 200


def message_id(key: UUID, mail: MailSettings) -> str:
    domain = (mailable(mail.sender) or "").partition("@")[2]
    return f"<{key}@{domain}>"


def send(mail: MailSettings, to: str, letter: Letter, identifier: str) -> None:
    """Raises NotSent unless the server accepted the email."""
    sender, recipient = mailable(mail.sender), mailable(to)
    if not (sender and recipient):
        raise NotSent(Problem.BAD_ADDRESS, permanent=True)
    message = EmailMessage(SMTP)
    message["From"] = Address(one_line(mail.school_name), addr_spec=sender)
    message["To"] = recipient
    message["Reply-To"] = mailable(mail.office_address) or sender
    message["Subject"] = letter.subject
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = identifier
    message["Auto-Submitted"] = "auto-generated"  # Asks for no out-of-office replies.
    message.set_content(letter.body, cte="quoted-printable")
    try:
        with closing(_connect(mail)) as server:
            if mail.security == MailSettings.Security.STARTTLS:
                _start_tls(server)
            if mail.username:
                _log_in(server, mail)
            server.sendmail(sender, [recipient], message.as_bytes())
            with suppress(OSError):  # The email is accepted, however the goodbye goes.
                server.quit()
    except OSError as error:  # Every error of smtplib is one.
        raise _explained(error) from error


def _connect(mail: MailSettings) -> smtplib.SMTP:
    try:
        if mail.security == MailSettings.Security.TLS:
            # Without a context, smtplib would accept any certificate.
            context = ssl.create_default_context()
            return smtplib.SMTP_SSL(
                mail.host, mail.port, timeout=network.TIMEOUT_S, context=context
            )
        return smtplib.SMTP(mail.host, mail.port, timeout=network.TIMEOUT_S)
    except smtplib.SMTPServerDisconnected as error:
        raise NotSent(Problem.NO_GREETING) from error


def _start_tls(server: smtplib.SMTP) -> None:
    try:
        server.starttls(context=ssl.create_default_context())
    except smtplib.SMTPNotSupportedError as error:
        raise NotSent(Problem.ENCRYPTION, permanent=True) from error


def _log_in(server: smtplib.SMTP, mail: MailSettings) -> None:
    try:
        password = decrypt(mail.encrypted_password)
    except CannotDecrypt:
        raise NotSent(Problem.PASSWORD_LOST, permanent=True) from None
    server.ehlo_or_helo_if_needed()
    if not {"PLAIN", "LOGIN", "CRAM-MD5"} & set(server.esmtp_features.get("auth", "").split()):
        raise NotSent(Problem.LOGIN_UNSUPPORTED, permanent=True)
    if (mail.username + password).isascii():
        server.login(mail.username, password)
        return
    # smtplib cannot send an "ñ", though the standard allows it.
    credentials = b64encode(f"\0{mail.username}\0{password}".encode()).decode()
    code, reply = server.docmd("AUTH", f"PLAIN {credentials}")
    if code != _LOGIN_ACCEPTED:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _explained(error: OSError) -> NotSent:
    match error:
        case smtplib.SMTPRecipientsRefused():
            return _refusal(Problem.RECIPIENT_REFUSED, *next(iter(error.recipients.values())))
        case smtplib.SMTPAuthenticationError():
            return _refusal(Problem.LOGIN_REFUSED, error.smtp_code, error.smtp_error)
        case smtplib.SMTPSenderRefused():
            return _refusal(Problem.SENDER_REFUSED, error.smtp_code, error.smtp_error)
        case smtplib.SMTPResponseException():
            return _refusal(Problem.MAIL_REFUSED, error.smtp_code, error.smtp_error)
        case smtplib.SMTPException():
            return NotSent(network.problem_behind(error, Problem.CUT_OFF))
    return NotSent(network.problem_behind(error, Problem.UNREACHABLE))


def _refusal(problem: Problem, code: int, reply: bytes | str) -> NotSent:
    if not 400 <= code < 600:  # Not a mail server, so what it said is not ours to show.
        return NotSent(Problem.NO_GREETING)
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    detail = one_line(storable(f"{code} {text}"))[:_LONGEST_DETAIL]
    if code < 500:
        return NotSent(Problem.MAIL_DEFERRED, detail)
    return NotSent(
        Problem.LOGIN_NEEDED if code == _LOGIN_NEEDED else problem, detail, permanent=True
    )
