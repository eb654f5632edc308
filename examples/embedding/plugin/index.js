import { log } from 'host';
import { marked } from 'marked';

export function render({ title, markdown }) {
  log(`rendering ${title}`);
  return { html: marked.parse(markdown), words: markdown.match(/\w+/g).length };
}
