// marked renders a long document.
const load = require('node:module').createRequire(`${__dirname}/../../tests/packages/`);
const { marked } = load('marked');
const section = (i) => `## Part ${i}

Some *emphasis*, **weight**, \`code\` and a [link](/page/${i} "title") in a paragraph
that runs over two lines & needs <escaping>.

- first
- second
  1. nested

| key | value |
| --- | ----- |
| a${i} | ${i * 7} |

> A quotation.
`;
const text = Array.from({ length: 40 }, (_, i) => section(i)).join('\n');
let length = 0;
for (let round = 0; round < 30; round++) length += marked.parse(text).length;
console.log(`${length}`);
