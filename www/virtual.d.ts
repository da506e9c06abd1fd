declare module "virtual:licences" {
  const notices: string;
  export default notices;
}
