// URLPattern: normal text, matching with JavaScript's regular expressions, base URLs, opaque paths and bad input.
const COMPONENTS = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};
const groupsOf = (result) =>
  result && JSON.stringify(COMPONENTS.flatMap((name) => Object.entries(result[name].groups).filter(([key, text]) => key !== '0' || text).sort()));

const cases = [
  [['http{s}?://:sub.a.test/books/:id(\\d+){/:page}?'], 'https://shop.a.test/books/7', 'http://a.test/books/7'],
  [['(https?|ftp)\\:a.test/:rest+'], 'ftp://a.test/b/c', 'ws://a.test/b'],
  [['https://CAFÉ.test:443/é'], 'https://café.test/é', 'https://café.test:444/é'],
  [['http://[\\:\\:1]:8080/*'], 'http://[::1]:8080/a'],
  [[{ pathname: '/:name((?!admin)\\w+(?<!x))' }], { pathname: '/user' }, { pathname: '/admin' }, { pathname: '/box' }],
  [[{ pathname: '/([\\w--\\d]+)' }], { pathname: '/ab' }, { pathname: '/a1' }],
  [[{ pathname: '/a/:b.js', search: 'q=:q' }, { ignoreCase: true }], 'http://h/A/B.JS?Q=1'],
  [[{ search: 'q=:q(.+?)' }], { search: 'q=a' }],
  [[':file', 'https://a.test/c++/(x)/index'], 'https://a.test/c++/(x)/y', 'https://a.test/cc/x/y'],
  [['data\\:*/png*'], 'data:image/png;base64,', 'data:image%2Fpng'],
  [['app://host/books/:id'], 'app://host/books/1/2', 'app://host/books'],
  [['app://host/%2F:id([^\\/]+)'], 'app://host/%2F1', 'app://host/%2F1/2', 'app://host//1'],
  [[], 'a b/../c', '/a?q#h', '//h:1/a', '?q', 'http://', { port: 'x' }, { pathname: 'a', baseURL: 'http://h/b/c' }],
];
for (const [args, ...inputs] of cases) {
  const pattern = new URLPattern(...args);
  console.log(COMPONENTS.map((name) => pattern[name]).join(' '), pattern.hasRegExpGroups);
  for (const input of inputs) console.log(' ', pattern.test(input), groupsOf(pattern.exec(input)));
}

for (const text of ['/relative', 'http://a]b/', 'http://a/:x/:x', 'http://a/([a-])', '([)://a'])
  attempt(() => new URLPattern(text));
const any = new URLPattern();
attempt(() => new URLPattern(1));
attempt(() => new URLPattern({}, 1));
attempt(() => new URLPattern({}, 'http://a'));
attempt(() => new URLPattern('/', 'http://a', 1));
attempt(() => new URLPattern({ port: 80 }).port);
attempt(() => any.test(1));
attempt(() => any.test({}, 'http://a'));
attempt(() => any.exec('/', 1));
attempt(() => any.exec('/b', 'http://a'));
attempt(() => any.exec({ hash: 'a' }).inputs);
attempt(() => URLPattern.prototype.hash);
console.log(any, `${any}`, Object.keys(URLPattern.prototype).sort());
