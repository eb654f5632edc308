// WHATWG and legacy URLs, query strings and punycode.
process.noDeprecation = true;
const url = require('node:url');
const querystring = require('node:querystring');
const punycode = require('node:punycode');

const link = new URL('../b c?x=1#top', 'HTTPS://user:pw@Bücher.test:443/a/z/');
link.searchParams.append('y', 'é &');
link.port = '8080';
link.protocol = 'not a scheme';
console.log(link.href, link.origin, url.format(link, { unicode: true, auth: false }), url.urlToHttpOptions(link).path);
link.search = '?b=2&a=1&b=%zz';
link.searchParams.sort();
console.log(link.search, link.searchParams.getAll('b'), URL.canParse('/x'), URL.parse('nope'));
console.log(new URL('///other.test/a', link).host, Object.assign(new URL('app:/'), { pathname: '//a' }).href);
console.log(url.pathToFileURL('/a b/#é%').href, url.fileURLToPath('file:///a%20b/%C3%A9'));
for (const bad of [() => new URL('http://['), () => url.fileURLToPath('file:///a%2Fb'), () => new URLSearchParams([[1]])]) {
  try {
    bad();
  } catch ({ code, message }) {
    console.log(code, message);
  }
}

for (const text of [' http://a:b@[::1]:80\\p q?k=1&k=2#h', '//host/path', 'mailto:me@a.test', '/plain?x']) {
  console.log(JSON.stringify(url.parse(text, true)));
}
console.log(['g', '../../../g', '//other', '?q', '#f', './'].map((link) => url.resolve('http://a.test/b/c/d?x', link)));
console.log(url.format({ protocol: 'http', hostname: '::1', pathname: 'a#b', query: { k: [1, 2] } }));

const route = new url.URLPattern('https://*.a.test/books/:id(\\d+){/:page}?');
console.log(route.pathname, { ...route.exec('https://shop.a.test/books/7').pathname.groups }.id, route.test('https://a.test/'));

console.log(querystring.parse('a=1&a=2&b=x+y%21&c&__proto__=%E0'), querystring.stringify({ a: [1, 'é'], b: null }, ';', ':'));
console.log(punycode.toASCII('me@mañana.test'), punycode.toUnicode('xn--maana-pta.test'), url.domainToASCII('bad host'));
