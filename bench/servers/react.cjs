// React rendering a page for each request. Needs `npm install` in ../programs. Prints its port.
process.env.NODE_ENV = 'production';
const load = require('node:module').createRequire(`${process.env.PROGRAMS ?? `${__dirname}/../programs`}/`);
const { createContext, createElement: h, useContext, useMemo } = load('react');
const { renderToString } = load('react-dom/server');

const Currency = createContext('$');
const orders = Array.from({ length: 20 }, (_, id) => ({ id, title: `Tea & cake <${id}>`, cents: id * 250 }));

const Price = ({ cents }) =>
  h('span', { className: 'price' }, useContext(Currency), (cents / 100).toFixed(2));
const Order = ({ id, title, cents }) =>
  h(
    'li',
    { style: { opacity: id % 2 ? 1 : 0.8 } },
    h('a', { href: `/orders/${id}` }, title),
    h(Price, { cents }),
  );

function Page({ user }) {
  const total = useMemo(() => orders.reduce((sum, { cents }) => sum + cents, 0), []);
  const items = orders.map((order) => h(Order, { key: order.id, ...order }));
  return h('main', null, h('h1', null, `User ${user}`), h('ul', null, items), h(Price, { cents: total }));
}

const server = require('node:http')
  .createServer((request, response) => {
    const page = h(Currency, { value: '€' }, h(Page, { user: request.url.split('/').at(-1) }));
    response.setHeader('Content-Type', 'text/html; charset=utf-8');
    response.end(`<!doctype html>${renderToString(page)}`);
  })
  .listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
