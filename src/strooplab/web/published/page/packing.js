// Unpacks what the page holds, and packs a result into the code that published/codes.py reads.

const BASE_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

function piped(data, stream) {
  return new Response(new Blob([data]).stream().pipeThrough(stream));
}

/** A Response with the contents of the element `packed-NAME`, which is gzip in base 64. */
export function unpacked(name) {
  const text = atob(document.getElementById(`packed-${name}`).textContent);
  const bytes = Uint8Array.from(text, (sign) => sign.charCodeAt(0));
  return piped(bytes, new DecompressionStream("gzip"));
}

export async function codeOf(result) {
  const packed = await piped(JSON.stringify(result), new CompressionStream("gzip")).arrayBuffer();
  return framed(1, new Uint8Array(packed));
}

export function framed(format, bytes) {
  const signs = [];
  let [bits, count] = [0, 0];
  for (const byte of bytes) {
    bits = ((bits & 0xff) << 8) | byte;
    for (count += 8; count >= 5; ) signs.push(BASE_32[(bits >> (count -= 5)) & 31]);
  }
  if (count) signs.push(BASE_32[(bits << (5 - count)) & 31]);
  return `STROOPLAB${format}CODE${signs.join("")}0END`;
}

/** The reverse of `codeOf`. It rejects a code that was changed or cut short. */
export function resultIn(code) {
  const bytes = [];
  let [bits, count] = [0, 0];
  for (const sign of code.slice("STROOPLAB1CODE".length, -"0END".length)) {
    bits = ((bits & 0xff) << 5) | BASE_32.indexOf(sign);
    if ((count += 5) >= 8) bytes.push((bits >> (count -= 8)) & 0xff);
  }
  return piped(Uint8Array.from(bytes), new DecompressionStream("gzip")).json();
}
