// The TLS options that have no effect, where a program may count on one for its security.
import { load } from 'native:loader';

const SSL_OP_NO_TICKET = 0x4000;

const warn = (subject, reason) => load('internal/no-effect.js').warnNoEffect(subject, reason);
const warnOfOption = (name, reason) => warn(`The TLS option "${name}"`, reason);

export function warnOfContextOptions({ sigalgs, sessionTimeout, ticketKeys, secureOptions }) {
  if (sigalgs) warnOfOption('sigalgs', 'every signature algorithm of rustls is allowed');
  if (sessionTimeout) warnOfOption('sessionTimeout', "a server's tickets last for up to 12 hours");
  if (ticketKeys) warnOfOption('ticketKeys', 'each server makes its own keys');
  if (secureOptions & SSL_OP_NO_TICKET) warnOfOption('SSL_OP_NO_TICKET', 'a server always issues tickets');
  const { OPENSSL_CONF } = process.env;
  if (OPENSSL_CONF && OPENSSL_CONF !== '/dev/null') warn('OPENSSL_CONF', 'TLS is not built on OpenSSL');
}

export function warnOfSocketOptions({ requestOCSP, enableTrace, server }) {
  if (requestOCSP) warnOfOption('requestOCSP', "no 'OCSPResponse' event follows");
  if (enableTrace) warnOfOption('enableTrace', 'nothing is traced');
  if (server?.listenerCount?.('OCSPRequest') > 0)
    warn("A listener for 'OCSPRequest'", 'no response is stapled');
}
