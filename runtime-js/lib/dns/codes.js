const NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  EOF FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

/** `dns.NODATA` and the other codes that a query can fail with. */
export const errorCodes = Object.fromEntries(
  NAMES.split(/\s+/).map((name) => [name, name === 'EOF' ? name : `E${name}`]),
);

/** An error such as "queryA ENOTFOUND example.org". `errno` is there only for the system's resolver. */
export function dnsError(code, syscall, hostname, errno = undefined) {
  const error = new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ''}`);
  return Object.assign(error, { errno, code, syscall }, hostname && { hostname });
}
