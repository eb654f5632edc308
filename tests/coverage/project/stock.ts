export interface Shelf {
  count: number;
  reserved?: number;
}

export enum Level {
  Empty,
  Low,
  Full,
}

export function level({ count, reserved = 0 }: Shelf): Level {
  const free = count - reserved;
  if (free <= 0) return Level.Empty;
  return free < 5 ? Level.Low : Level.Full;
}

export function restock(shelves: Shelf[]): Shelf[] {
  return shelves.filter((shelf) => level(shelf) !== Level.Full);
}
