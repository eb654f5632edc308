const { digest, once, sink } = require('../support.cjs');

const markdown = '# Café\n\n*a* [b](http://example.com/é) `c`\n\n1. d';

module.exports = {
  async 'react-dom/server'({ renderToPipeableStream }) {
    const { createElement: h, lazy, Suspense } = require('react');
    const [Late, page] = [lazy(async () => ({ default: () => h('b', null, 'é<') })), sink()];
    const stream = renderToPipeableStream(h(Suspense, null, h(Late)), { onAllReady: () => stream.pipe(page) });
    return once(page, 'end').then(() => page.text);
  },
  preact: async ({ h }) => (await import('preact-render-to-string')).render(h(({ n }) => h('p', { style: { top: n } }, 'é<'), { n: 1 })),
  async 'vue-v2'(Vue) {
    const view = new Vue({ data: { n: 1 }, computed: { double: ({ n }) => n * 2 } });
    return new Promise((resolve) => (view.$watch('double', (...values) => resolve(values)), view.n++));
  },
  'svelte/compiler': ({ compile }) => compile('<script>let n = $state(1)</script><p>{n}</p><style>p { top: 0 }</style>', { generate: 'server' }).js.code,
  '@angular/compiler': ({ parseTemplate }) => parseTemplate('@if (a) { <p [b]="c | d">{{ e }}</p> } <i (click)="f(">', 'a.html').errors.map(({ msg }) => msg),
  'styled-components'({ styled, ServerStyleSheet }) {
    const sheet = new ServerStyleSheet();
    const element = require('react').createElement(styled.p`color: ${(props) => props.$color}; &:hover { top: 0 }`, { $color: 'red' });
    return [require('react-dom/server').renderToString(sheet.collectStyles(element)), sheet.getStyleTags()];
  },
  async 'jsdom-v22'({ JSDOM }) {
    const { window } = new JSDOM('<p></p><script>onload = () => document.querySelector("p").append(typeof fetch, window === this)</script>', { runScripts: 'dangerously' });
    return once(window, 'load').then(() => window.document.querySelector('p').outerHTML);
  },
  'happy-dom'({ Window }) {
    const window = new Window();
    window.document.body.innerHTML = '<style>p { color: red }</style><p class="a">é</p>';
    return [window.getComputedStyle(window.document.querySelector('.a')).color, window.eval('document.body.children.length')];
  },
  '@testing-library/dom'({ getByRole, fireEvent }) {
    const { body } = new (require('jsdom-v22').JSDOM)('<label>Agree <input type="checkbox"></label>').window.document;
    fireEvent.click(getByRole(body, 'checkbox', { name: 'Agree' }));
    return body.querySelector('input').checked;
  },
  'markdown-it': (markdownIt) => (markdownIt.default ?? markdownIt)({ linkify: true }).render(markdown),
  remark: async ({ remark }) => `${await remark().process(markdown)}`,
  'highlight.js': (hljs) => hljs.highlight('const a = /b/g; // c', { language: 'js' }).value,
  shiki: ({ codeToHtml }) => codeToHtml('{"a": [1]}', { lang: 'json', theme: 'nord' }),
  katex: (katex) => digest(katex.renderToString('\\frac{a^2}{\\sqrt{b}}')),
  pug: (pug) => pug.render('ul\n  each n in list\n    li(class=n)= n + "<"', { list: ['a', 'é'] }),
  nunjucks: (nunjucks) => nunjucks.renderString('{% for n in list %}{{ n | upper }}{% endfor %}', { list: ['<', 'é'] }),
  liquidjs: ({ Liquid }) => new Liquid().parseAndRender('{{ at | date: "%b %d, %Y" }} {{ "é" | upcase }}', { at: new Date(0) }),
  'sanitize-html': (sanitize) => sanitize('<a href="javascript:a()" onclick="b">c</a><script>d</script><b>é'),
};
