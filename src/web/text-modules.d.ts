// The build and Wrangler both import these files as text.

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.svg" {
  const text: string;
  export default text;
}

declare module "*.asset.js" {
  const text: string;
  export default text;
}
