// The head of a 103 response.

import { invalidArgValue } from '../../internal/errors.js';
import { validateObject } from '../../internal/validators.js';
import { validateHeaderName, validateHeaderValue } from '../validate.js';

/** RFC 8288: a URI in angle brackets, then parameters whose values may be quoted. */
const LINK = /^<[^>\r\n]*>(\s*;\s*[^;"\s=]+(=("[^;"\s]*"|[^;"\s]*))?)*$/;
const LINK_FORMAT = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';

/** The names and values for `response.writeEarlyHints(hints)`, or undefined if there is no link to send. */
export function earlyHintFields(hints) {
  validateObject(hints, 'hints');
  const { link, ...others } = hints;
  const links = Array.isArray(link) ? link : [link];
  if (link === undefined || link === null || links.length === 0) return undefined;
  for (const item of links) {
    if (typeof item !== 'string' || !LINK.test(item)) throw invalidArgValue('hints', item, LINK_FORMAT);
  }
  return [['Link', links.join(', ')], ...Object.entries(others)];
}

/** The same as the head of an HTTP/1.1 response. */
export function renderEarlyHints(hints) {
  const lines = earlyHintFields(hints)?.map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return `${name}: ${value}\r\n`;
  });
  return lines && `HTTP/1.1 103 Early Hints\r\n${lines.join('')}\r\n`;
}
