// xmlhttprequest-ssl pull 13: responseText is built from chunks that are decoded alone.
const t = require('./lib/common.cjs');

const Request = t.load('xhr');
t.serveText((url, check) => {
  const request = new Request();
  request.onload = () => check(request.responseText);
  request.onerror = t.fail;
  request.open('GET', url);
  request.send();
});
