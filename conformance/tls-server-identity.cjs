// Which names a certificate covers: wildcards, letter case, addresses, and names that hide a comma.
const { checkServerIdentity } = require('node:tls');
for (const [host, subjectaltname, CN] of [
  ['A.Example.com.', 'DNS:a.example.com'], ['a.example.com', 'DNS:*.example.com'], ['a.b.example.com', 'DNS:*.example.com'],
  ['example.com', 'DNS:*.example.com'], ['example.com', 'DNS:*.com'], ['web1.example.com', 'DNS:web*.example.com'],
  ['a.example.com', 'DNS:a.*.com'], ['a.com', 'DNS:b.com', 'a.com'], ['a.com', undefined, ['b.com', 'a.com']], ['a.com', 'URI:http://a.com'],
  ['127.0.0.1', 'DNS:127.0.0.1'], ['127.0.0.1', 'DNS:a.com, IP Address:127.0.0.1'], ['a.com', 'DNS:"b.com, DNS:a.com"'],
  ['a.com', 'DNS:"b.com\\u002c", DNS:a.com'],
]) console.log(host, subjectaltname, '=>', checkServerIdentity(host, { subjectaltname, subject: { CN } })?.reason ?? 'ok');
