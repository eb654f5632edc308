// The `HTTPParser` that mocking packages drive by hand.
const { HTTPParser, methods, _checkInvalidHeaderChar, _checkIsHttpToken } = require('node:_http_common');

function parse(type, ...pieces) {
  const parser = new HTTPParser();
  parser.initialize(HTTPParser[type], {});
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, headers, method, url, status, reason, upgrade, keepAlive) => {
    console.log(`HTTP/${major}.${minor}`, methods[method] ?? status, url ?? reason, headers, upgrade, keepAlive);
    return 0;
  };
  parser[HTTPParser.kOnBody] = (chunk) => console.log('body', `${chunk}`);
  parser[HTTPParser.kOnHeaders] = (trailers) => console.log('trailers', trailers);
  parser[HTTPParser.kOnMessageComplete] = () => console.log('complete');
  for (const piece of pieces) {
    const result = parser.execute(Buffer.from(piece));
    console.log('execute', result.code ?? result);
  }
  console.log('finish', parser.finish()?.code);
  parser.close();
}

parse('REQUEST', 'POST /a HTTP/1.1\r\nContent-Le', 'ngth: 4\r\n\r\nab', 'cdGET /b HTTP/1.0\r\n\r\n');
parse('RESPONSE', 'HTTP/1.1 200 Fine\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nSum: 1\r\n\r\n');
parse('RESPONSE', 'HTTP/1.0 200 OK\r\n\r\nuntil the end');
parse('REQUEST', 'GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\nrest');
parse('REQUEST', 'PUT / HTTP/1.1\r\nContent-Length: 4\r\n\r\nab');
console.log(['a-b', 'a b', ''].map(_checkIsHttpToken), ['a\tb', 'a\nb'].map(_checkInvalidHeaderChar));
