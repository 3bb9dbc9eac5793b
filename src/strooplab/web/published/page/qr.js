// A code of capitals and digits as a QR code: alphanumeric, level M, mask 0, versions 10 to 26.

const SIGNS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const FIRST_VERSION = 10;
// By version, from ISO/IEC 18004: the blocks, and the correcting bytes of each.
const BLOCKS = [5, 5, 8, 9, 9, 10, 10, 11, 13, 14, 16, 17, 17, 18, 20, 21, 23];
const CORRECTING = [26, 30, 22, 22, 24, 24, 28, 28, 26, 26, 26, 26, 28, 28, 28, 28, 28];
const FORMAT_BITS = 0x5412;

const range = (length) => Array.from({ length }, (_, i) => i);
const bitsOf = (value, length) => range(length).map((i) => (value >> (length - 1 - i)) & 1);

/** The squares by row, 1 where dark and without a margin. Null if the text is too long. */
export function qrModules(text) {
  const bits = [...bitsOf(2, 4), ...bitsOf(text.length, 11)];
  for (const [first, second] of text.match(/..?/g).map((pair) => [...pair].map((sign) => SIGNS.indexOf(sign)))) {
    bits.push(...(second === undefined ? bitsOf(first, 6) : bitsOf(45 * first + second, 11)));
  }
  for (const [i, blocks] of BLOCKS.entries()) {
    const grid = patterns(FIRST_VERSION + i);
    const free = freePlaces(grid);
    const room = (free.length >> 3) - blocks * CORRECTING[i];
    if (bits.length > 8 * room) continue;
    const stream = interleaved(padded(bits, room), blocks, CORRECTING[i]).flatMap((byte) => bitsOf(byte, 8));
    free.forEach(([y, x], place) => (grid[y][x] = (stream[place] ?? 0) ^ ((x + y + 1) % 2)));
    return grid;
  }
  return null;
}

/** A grid with all that is no data, and null elsewhere. */
function patterns(version) {
  const size = 17 + 4 * version;
  const grid = range(size).map((y) => range(size).map((x) => (x === 6 || y === 6 ? (x + y + 1) % 2 : null)));
  const rings = (y, x, darkness) => {
    const reach = darkness.length - 1;
    for (const dy of range(2 * reach + 1).map((i) => i - reach)) {
      for (const dx of range(2 * reach + 1).map((i) => i - reach)) {
        if (grid[y + dy]?.[x + dx] !== undefined) grid[y + dy][x + dx] = darkness[Math.max(Math.abs(dx), Math.abs(dy))];
      }
    }
  };
  for (const [y, x] of [[3, 3], [3, size - 4], [size - 4, 3]]) rings(y, x, [1, 1, 0, 1, 0]);
  const gaps = Math.floor(version / 7) + 1;
  const step = 2 * Math.ceil((size - 13) / (2 * gaps));
  const centres = [6, ...range(gaps).map((i) => size - 7 - i * step)];
  for (const y of centres) {
    for (const x of centres) if (Math.min(x, y) > 6 || ![6, size - 7].includes(Math.max(x, y))) rings(y, x, [1, 0, 1]);
  }
  const around = [0, 1, 2, 3, 4, 5, 7, 8];
  for (const i of range(15)) {
    const bit = (FORMAT_BITS >> i) & 1;
    grid[i < 8 ? around[i] : size - 15 + i][8] = bit;
    grid[8][i < 8 ? size - 1 - i : around[14 - i]] = bit;
  }
  grid[size - 8][8] = 1;
  let rest = version;
  for (let i = 0; i < 12; i++) rest = (rest << 1) ^ ((rest >> 11) * 0x1f25);
  for (const i of range(18)) {
    const [a, b] = [size - 11 + (i % 3), Math.floor(i / 3)];
    grid[a][b] = grid[b][a] = (((version << 12) | rest) >> i) & 1;
  }
  return grid;
}

/** Data snakes up and down in columns of two, from the bottom right. */
function freePlaces(grid) {
  const columns = range(grid.length).filter((x) => x !== 6).reverse();
  return range(columns.length / 2)
    .flatMap((pair) => (pair % 2 ? range(grid.length) : range(grid.length).reverse()).flatMap((y) => [0, 1].map((side) => [y, columns[2 * pair + side]])))
    .filter(([y, x]) => grid[y][x] === null);
}

function padded(bits, room) {
  const used = Math.min(Math.ceil((bits.length + 4) / 8), room);
  const byte = (i) => range(8).reduce((sum, bit) => 2 * sum + (bits[8 * i + bit] ?? 0), 0);
  return range(room).map((i) => (i < used ? byte(i) : [0xec, 0x11][(i - used) % 2]));
}

function interleaved(bytes, count, correcting) {
  const left = [...bytes];
  const blocks = range(count).map((i) => left.splice(0, Math.floor(left.length / (count - i))));
  const acrossAll = (lists) => range(lists[count - 1].length).flatMap((i) => lists.flatMap((list) => list.slice(i, i + 1)));
  return [...acrossAll(blocks), ...acrossAll(blocks.map((block) => reedSolomon(block, correcting)))];
}

/** A product in the field of 256 elements. */
function times(a, b) {
  return range(8).reduce((sum, i) => (sum << 1) ^ ((sum >> 7) * 0x11d) ^ (((b >> (7 - i)) & 1) * a), 0);
}

function reedSolomon(block, length) {
  let generator = [1];
  for (let root = 1; generator.length <= length; root = times(root, 2)) {
    generator = [...generator, 0].map((own, i) => own ^ times(generator[i - 1] ?? 0, root));
  }
  const divided = (rest, byte) => [...rest.slice(1), 0].map((own, i) => own ^ times(generator[i + 1], byte ^ rest[0]));
  return block.reduce(divided, range(length).fill(0));
}
