import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { decoderFor, encodingOf } from "../../../rules/extraction/decode.ts";
import { FileError, fileErrorFor } from "../file-error.ts";
import { absolutePath, basename, dirname, isInside, shownPath, upFrom } from "./paths.ts";

/** `special` is a pipe, socket or device, which must never be read. */
type Entry = "file" | "folder" | "special";
/** `hidden` is a folder that we have no permission to list. */
type Listing = Map<string, Entry> | "hidden" | null;

export interface Decoded {
  /** With its BOM, if it has one. */
  text: string;
  encoding: string;
  byteLength: number;
}

export function decoded(bytes: Uint8Array, kind: "text" | "markup"): Decoded {
  const encoding = encodingOf(bytes, kind);
  return { text: decoderFor(encoding, { ignoreBOM: true }).decode(bytes), encoding, byteLength: bytes.length };
}

const HEAD_BYTES = 4096;

/** Files that are to be seen otherwise than they are on disk: with these bytes, or not at all. */
export type Overlay = Map<string, (() => Uint8Array) | null>;

/**
 * The files, as one run sees them. Each folder is listed once and names are looked up in the listing, so letter case
 * counts on every system, as it does on a web server. Reading is synchronous, which is several times faster.
 */
export class FileTree {
  /** The folders that a walk had no permission to enter. */
  readonly hiddenFolders = new Set<string>();
  private readonly listings = new Map<string, Listing>();
  private readonly decoded = new Map<string, Decoded>();
  private readonly overlay: Overlay;
  private readonly overlaidByFolder: Map<string, string[]>;
  private readonly symbolicLinks = new Set<string>();

  constructor(overlay: Overlay = new Map()) {
    this.overlay = overlay;
    const paths = new Set(overlay.keys().flatMap((file) => upFrom(file)));
    this.overlaidByFolder = Map.groupBy(
      paths.values().filter((path) => path !== "/"),
      dirname,
    );
  }

  kindOf(path: string): Entry | "hidden" | null {
    const slash = path.lastIndexOf("/");
    if (slash < 0 || slash === path.length - 1) return "folder";
    const listing = this.listingOf(path.slice(0, slash) || "/");
    if (listing !== "hidden") return listing?.get(path.slice(slash + 1)) ?? null;
    // A folder may let us through without letting us look.
    try {
      return statSync(path).isDirectory() ? "folder" : "file";
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ENOENT" ? null : "hidden";
    }
  }

  isFile(path: string): boolean {
    return this.kindOf(path) === "file";
  }

  isFolder(path: string): boolean {
    return this.kindOf(path) === "folder";
  }

  namesIn(folder: string): string[] {
    const listing = this.listingOf(folder);
    return listing instanceof Map ? [...listing.keys()] : [];
  }

  /** The first of these names that is a file in the folder. */
  firstFile(folder: string, names: readonly string[]): string | undefined {
    return names.map((name) => `${folder}/${name}`).find((path) => this.isFile(path));
  }

  /** In the order of their names, without `node_modules` and names that start with a dot. */
  filesUnder(folder: string, isWanted: (path: string, isFolder: boolean) => boolean = () => true): string[] {
    const files: string[] = [];
    const walk = (parent: string, entered: string[]): void => {
      const listing = this.listingOf(parent);
      if (listing === "hidden") this.hiddenFolders.add(parent);
      if (!(listing instanceof Map)) return;
      for (const [name, entry] of listing) {
        const path = parent === "/" ? `/${name}` : `${parent}/${name}`;
        if (name.startsWith(".") || name === "node_modules" || !isWanted(path, entry === "folder")) continue;
        if (entry === "file") files.push(path);
        else if (!this.symbolicLinks.has(path)) walk(path, entered);
        else {
          const real = this.realPathOf(path);
          const above = [...entered, this.realPathOf(parent)];
          if (!above.some((known) => isInside(known, real))) walk(path, above);
        }
      }
    };
    walk(folder, []);
    return files;
  }

  /** The path with its symbolic links followed. */
  realPathOf(path: string): string {
    if (this.symbolicLinks.size === 0 || !upFrom(path).some((step) => this.symbolicLinks.has(step))) return path;
    return this.overlay.has(path) ? path : absolutePath(realpathSync.native(path));
  }

  /** The top folder of the git repository that holds the path. */
  repositoryOf(path: string): string | undefined {
    return upFrom(path).find((folder) => this.isFolder(`${folder}/.git`) || this.isFile(`${folder}/.git`));
  }

  /** For configs and templates. Empty if there is no such file or it can't be read. */
  textOf(file: string): string {
    const read = (): Decoded => decoded(this.bytesOrNothing(file) ?? new Uint8Array(), "text");
    const text = this.isFile(file) ? this.decoded.getOrInsertComputed(file, read).text : "";
    return text.startsWith("\uFEFF") ? text.slice(1) : text;
  }

  /** The start of a file, for its front matter. Generators ask for every page's, so a long text is not kept. */
  headOf(file: string): string {
    const bytes = this.decoded.has(file) || !this.isFile(file) ? undefined : this.bytesOrNothing(file);
    if (!bytes) return this.textOf(file);
    if (bytes.length > HEAD_BYTES) {
      const { text } = decoded(bytes.subarray(0, HEAD_BYTES), "text");
      if (!/^\uFEFF?[-+{]/.test(text) || /\n(---|\+\+\+|\})\s/.test(text)) return text;
    }
    this.decoded.set(file, decoded(bytes, "text"));
    return this.textOf(file);
  }

  /** For a document's one parsing, after which its text is not kept. Throws a `FileError` if it can't be read. */
  take(file: string, kind: "text" | "markup"): Decoded {
    const known = kind === "text" ? this.decoded.get(file) : undefined;
    this.decoded.delete(file);
    return known ?? decoded(this.bytesOf(file), kind);
  }

  private bytesOf(file: string): Uint8Array {
    if (this.kindOf(file) === "special") throw new FileError(`${shownPath(file)} is not a regular file.`);
    try {
      return this.overlay.get(file)?.() ?? readFileSync(file);
    } catch (error) {
      return fileErrorFor(shownPath(file), "read")(error as NodeJS.ErrnoException);
    }
  }

  private bytesOrNothing(file: string): Uint8Array | undefined {
    try {
      return this.bytesOf(file);
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }

  private listingOf(folder: string): Listing {
    let listing = this.listings.get(folder);
    if (listing === undefined) {
      listing = this.isFolder(folder) ? this.list(folder) : null;
      this.listings.set(folder, listing);
    }
    return listing;
  }

  private list(folder: string): Listing {
    const listing = new Map<string, Entry>();
    try {
      for (const found of readdirSync(`${folder}/`, { withFileTypes: true })) {
        const entry = this.entryOf(found, folder);
        if (entry) listing.set(found.name, entry);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") return "hidden";
    }
    for (const path of this.overlaidByFolder.get(folder) ?? []) {
      const name = basename(path);
      if (this.overlay.get(path)) listing.set(name, "file");
      else if (this.overlay.has(path) || (this.list(path) as Map<string, Entry>).size === 0) listing.delete(name);
      else listing.set(name, "folder");
    }
    return listing;
  }

  private entryOf(found: Dirent, folder: string): Entry | null {
    let target: Pick<Dirent, "isFile" | "isDirectory"> = found;
    if (found.isSymbolicLink()) {
      const path = folder === "/" ? `/${found.name}` : `${folder}/${found.name}`;
      this.symbolicLinks.add(path);
      try {
        target = statSync(path);
      } catch {
        return null;
      }
    }
    if (target.isFile()) return "file";
    return target.isDirectory() ? "folder" : "special";
  }
}
