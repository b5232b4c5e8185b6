/** A part of an element is a child, or attributes. False, null and undefined are nothing. */
type Part = Node | string | number | false | null | undefined | Attributes | readonly Part[];

/** A function listens for the event of its name. */
type Attributes =
  & {[Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => unknown}
  & {[name: string]: string | number | boolean | undefined | ((event: never) => unknown)};

/** ElementOf<"button.control"> is HTMLButtonElement. */
type ElementOf<Spec> =
  Spec extends `${infer Tag}.${string}` ? ElementOf<Tag> :
  Spec extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Spec] : HTMLElement;
