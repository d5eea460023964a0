/** cdktf's placeholders for a string, a list and a number. This folder may not import cdktf to ask it. */
const TOKEN = /[$#&]\{TfToken\[|-\d\.\d{10,16}e\+[23]\d\d/;

/** Whether a value is known only once Terraform runs, and so can be neither parsed nor judged. */
export function isUnresolved(value: string | number): boolean {
  return TOKEN.test(String(value));
}
