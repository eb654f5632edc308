import { ipVersion } from 'native:net';

/** 4 or 6 for the text of an IP address, and 0 for anything else. */
export const isIP = (input) => ipVersion(`${input}`);

export const isIPv4 = (input) => isIP(input) === 4;

export const isIPv6 = (input) => isIP(input) === 6;
