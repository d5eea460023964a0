/** The key of an object that stands for a string with parts that Terraform fills in. */
export const LATE_TEXT = '$lateText';

export type LateTextPart = string | { readonly value: unknown; readonly sensitive: boolean };

/** Parses a spec, joining each late text into a string and collecting the values that must not be printed. */
export function parseSpec<Spec>(json: string): { spec: Spec; secrets: string[] } {
  const secrets: string[] = [];
  const textOf = (part: LateTextPart) => {
    if (typeof part === 'string') return part;
    const text = String(part.value ?? '');
    if (part.sensitive) secrets.push(text);
    return text;
  };
  const spec = JSON.parse(json, (_key, value) =>
    Array.isArray(value?.[LATE_TEXT]) ? value[LATE_TEXT].map(textOf).join('') : value,
  );
  return { spec, secrets };
}
