// Where the flags say that the inspector listens.
import { flagValuesInOrder } from 'native:flags';

/** `port`, `host` or `host:port`. */
const ADDRESS = /^(?:(?!\d+$)\[?(.*?)\]?)?(?:(?:^|:)(\d+))?$/s;

const given = flagValuesInOrder(['--inspect', '--inspect-wait', '--inspect-port']).map((text) =>
  ADDRESS.exec(text),
);
const lastGiven = (part) => given.findLast((match) => match[part])?.[part];

export const debugHost = lastGiven(1) ?? '127.0.0.1';

/** The first value of `process.debugPort`. */
export const debugPort = Number(lastGiven(2) ?? 9229);
