// Renders a shop page to HTML, with hooks, context and lists.
process.env.NODE_ENV = 'production';
const { createElement: h, createContext, useContext, useMemo, useState, Fragment } = require('react');
const { renderToString } = require('react-dom/server');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
let seed = 12345;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const Theme = createContext('light');
const products = Array.from({ length: 120 }, (_, id) => ({
  id,
  name: `Item <${id}> & "friends"`,
  cents: random(50000),
  stars: random(6),
  tags: Array.from({ length: 1 + random(4) }, () => `tag${random(30)}`),
}));
const Price = ({ cents, ...rest }) =>
  h('span', { className: 'price', ...rest }, '€', (cents / 100).toFixed(2));
const Stars = ({ count }) =>
  h(
    Fragment,
    null,
    [0, 1, 2, 3, 4].map((at) =>
      h('i', { key: at, className: at < count ? 'on' : 'off', 'aria-hidden': true }),
    ),
  );
function Card({ product }) {
  const theme = useContext(Theme);
  const [open] = useState(product.id % 3 === 0);
  const tags = useMemo(() => [...product.tags].sort(), [product]);
  return h(
    'li',
    {
      className: `card ${theme}`,
      'data-id': product.id,
      style: { marginTop: product.id % 7, opacity: open ? 1 : 0.8 },
    },
    h('a', { href: `/p/${product.id}?ref=list&x=1` }, h('h3', null, product.name)),
    h(Price, { cents: product.cents, title: 'Price' }),
    h(Stars, { count: product.stars }),
    open &&
      h(
        'ul',
        null,
        tags.map((tag, at) => h('li', { key: at }, tag)),
      ),
    h('input', { type: 'number', defaultValue: 1, disabled: !open }),
  );
}
const Page = ({ number }) =>
  h(
    Theme.Provider,
    { value: number % 2 ? 'dark' : 'light' },
    h(
      'main',
      null,
      h('h1', null, 'Page ', number),
      h(
        'ul',
        null,
        products.map((product) => h(Card, { key: product.id, product })),
      ),
    ),
  );
let sum = '';
for (let number = 0; number < 100; number++) sum = digest(sum + renderToString(h(Page, { number })));
console.log('react-ssr', sum);
