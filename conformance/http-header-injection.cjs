// A line break in a header, a status message, a trailer, a method or a path never reaches the wire.
const http = require('node:http');

const evil = 'a\r\nX-Evil: 1';
const response = () => new http.ServerResponse({ method: 'GET', httpVersionMajor: 1, httpVersionMinor: 1 });
const request = (options) => http.request({ createConnection() {}, ...options });
const attempts = {
  'setHeader value': () => response().setHeader('A', evil),
  'setHeader name': () => response().setHeader(evil, 'b'),
  'value in a list': () => response().setHeader('A', ['b', evil]),
  'wide character': () => response().setHeader('A', '\u010a'),
  'undefined value': () => response().setHeader('A'),
  appendHeader: () => response().setHeader('A', 'b').appendHeader('A', evil),
  'writeHead object': () => response().writeHead(200, { A: evil }),
  'writeHead list': () => response().writeHead(200, ['A', evil]),
  'writeHead pairs': () => response().writeHead(200, [['A', evil]]),
  'status message': () => response().writeHead(200, evil),
  'status code': () => response().writeHead('200 OK\r\nA: b'),
  trailer: () => response().addTrailers({ A: evil }),
  'early hint': () => response().writeEarlyHints({ link: '</a>', A: evil }),
  path: () => request({ path: `/${evil}` }),
  method: () => request({ method: evil }),
  'request header': () => request({ headers: { A: evil } }),
  'request list': () => request({ headers: ['A', evil] }),
};
for (const [name, attempt] of Object.entries(attempts)) {
  try {
    attempt();
    console.log(`${name}: accepted`);
  } catch (error) {
    console.log(`${name}: ${error.name} ${error.code} ${JSON.stringify(error.message)}`);
  }
}
