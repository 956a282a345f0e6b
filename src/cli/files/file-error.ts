/** A fault in the files or folders that the user named. Its message is for them, and names the path. */
export class FileError extends Error {
  override name = "FileError";
}

/** Turns a failure of the file system into a sentence about `path`. */
export function fileErrorFor(path: string, verb: "read" | "written"): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const message = error.code === "ENOENT" ? "does not exist." : `could not be ${verb} (${error.code}).`;
    throw new FileError(`${path} ${message}`, { cause: error });
  };
}
