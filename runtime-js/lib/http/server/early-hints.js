// The head of a 103 response.

import { invalidArgValue } from '../../internal/errors.js';
import { validateObject } from '../../internal/validators.js';
import { validateHeaderName, validateHeaderValue } from '../validate.js';

/** RFC 8288: a URI in angle brackets, then parameters whose values may be quoted. */
const LINK = /^<[^>\r\n]*>(\s*;\s*[^;"\s=]+(=("[^;"\s]*"|[^;"\s]*))?)*$/;
const LINK_FORMAT = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';

/** The head for `response.writeEarlyHints(hints)`, or undefined if there is no link to send. */
export function renderEarlyHints(hints) {
  validateObject(hints, 'hints');
  const { link, ...others } = hints;
  const links = Array.isArray(link) ? link : [link];
  if (link === undefined || link === null || links.length === 0) return undefined;
  for (const item of links) {
    if (typeof item !== 'string' || !LINK.test(item)) throw invalidArgValue('hints', item, LINK_FORMAT);
  }
  const lines = [['Link', links.join(', ')], ...Object.entries(others)].map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return `${name}: ${value}\r\n`;
  });
  return `HTTP/1.1 103 Early Hints\r\n${lines.join('')}\r\n`;
}
