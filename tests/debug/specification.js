// Checks a message against the protocol's own declarations, which come as TypeScript.
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const ts = require("typescript");
const text = fs.readFileSync(require.resolve("@vscode/debugprotocol/lib/debugProtocol.d.ts"), "utf8");
const [protocol] = ts.createSourceFile("protocol.d.ts", text, ts.ScriptTarget.Latest).statements;
const declarations = new Map(protocol.body.statements.map((each) => [each.name.text, each]));

function membersOf(type) {
  const parent = type.heritageClauses?.[0].types[0].expression.text;
  const inherited = parent ? membersOf(declarations.get(parent)) : [];
  return new Map([...inherited, ...type.members.filter((each) => each.name).map((each) => [each.name.text, each])]);
}

function checkObject(type, value, where) {
  if (typeof value !== "object" || value === null) return [`${where} is no object`];
  const members = membersOf(type);
  const unknown = Object.keys(value).filter((key) => !members.has(key));
  return [...members]
    .flatMap(([key, member]) => {
      if (key in value) return check(member.type, value[key], `${where}.${key}`);
      return member.questionToken ? [] : [`${where} lacks ${key}`];
    })
    .concat(unknown.map((key) => `${where}.${key} is not in the protocol`));
}

function check(type, value, where) {
  if (type.members) return checkObject(type, value, where);
  if (ts.isTypeReferenceNode(type)) return check(declarations.get(type.typeName.text), value, where);
  if (ts.isTypeAliasDeclaration(type)) return check(type.type, value, where);
  if (ts.isArrayTypeNode(type) && Array.isArray(value)) return value.flatMap((item) => check(type.elementType, item, `${where}[]`));
  const fits = ts.isUnionTypeNode(type)
    ? type.types.some((choice) => !check(choice, value, where).length)
    : ts.isLiteralTypeNode(type)
      ? type.literal.text === value
      : ["any", typeof value].includes(ts.tokenToString(type.kind));
  return fits ? [] : [`${where} cannot be ${JSON.stringify(value)}`];
}

/** Gives a list of what is wrong with it. */
export function checkMessage(message) {
  if (message.command?.startsWith("cherub/")) return check(declarations.get("Response"), message, message.command);
  const capital = (word) => word[0].toUpperCase() + word.slice(1);
  const name = message.type === "event" ? `${capital(message.event)}Event` : `${message.success ? capital(message.command) : "Error"}Response`;
  return check(declarations.get(name), message, name);
}
