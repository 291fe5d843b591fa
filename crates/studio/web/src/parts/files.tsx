// Files that come from the user's disk, and go to it, through the browser.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Upload } from "../server/types";
import { attempt } from "../state/tasks";
import { Button } from "./Button";

/** As base64, this still fits in a request. */
const MOST_MEGABYTES = 5;

export const RECORDS = ".record,.pgn,.sgf,.pdn,.oth,.txt";

async function upload(file: File): Promise<Upload> {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name} is larger than the studio's limit of ${MOST_MEGABYTES} MiB.`);
  }
  const bytes = Array.from(new Uint8Array(await file.arrayBuffer()), (it) =>
    String.fromCharCode(it),
  );
  return { name: file.name, base64: btoa(bytes.join("")) };
}

export function download(name: string, content: BlobPart, type = "application/octet-stream"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

interface Props {
  label: string;
  accept: string;
  onOpen: (file: Upload) => Promise<void>;
}

export function OpenButton({ label, accept, onOpen }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget: chooser }: { currentTarget: HTMLInputElement }) => {
    const file = chooser.files?.[0];
    if (file)
      attempt(
        upload(file)
          .finally(() => (chooser.value = ""))
          .then(onOpen),
      );
  };
  return (
    <>
      <Button icon="open" label={label} onClick={() => input.current?.click()} />
      <input ref={input} type="file" accept={accept} hidden onChange={take} />
    </>
  );
}
