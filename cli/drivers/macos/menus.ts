import { textOf } from "./attributes.ts";
import { KEY_CODES } from "./keys.ts";
import type { Attributes } from "./runtime.ts";

/** The title of the Services menu in the languages of macOS. */
// biome-ignore format: a table
const SERVICES = new Set([
  "Services", "Dienste", "Servicios", "Servizi", "Serviços", "Serveis", "Servicii", "Servisler", "Voorzieningen",
  "Tjänster", "Tjenester", "Palvelut", "Usługi", "Usluge", "Služby", "Storitve", "Szolgáltatások", "Υπηρεσίες",
  "Службы", "Служби", "Сервіси", "Layanan", "Perkhidmatan", "Dịch vụ", "บริการ", "सेवाएँ", "الخدمات", "שירותים",
  "サービス", "服务", "服務", "서비스",
]);

/** For a menu's title, in the menu bar or in another menu. */
export function isSystemMenu({ AXRole, AXTitle }: Attributes): boolean {
  return AXRole === "AXMenuBarItem"
    ? AXTitle === "Apple"
    : AXRole === "AXMenuItem" && SERVICES.has(textOf(AXTitle));
}

const KEY_NAMES = new Map([...KEY_CODES].reverse().map(([name, code]) => [code, name]));

/** Bits of `AXMenuItemCmdModifiers`. Command is held unless its bit is set. */
const [SHIFT, OPTION, CONTROL, NO_COMMAND] = [1, 2, 4, 8];

export function shortcutOf(item: Attributes): string | undefined {
  const code = item.AXMenuItemCmdVirtualKey;
  const character = textOf(item.AXMenuItemCmdChar).toLowerCase();
  const key = (typeof code === "number" && KEY_NAMES.get(code)) || (/^\P{C}$/u.test(character) && character);
  if (!key) return undefined;
  const bits = Number(item.AXMenuItemCmdModifiers ?? 0);
  return [
    !(bits & NO_COMMAND) && "cmd",
    bits & CONTROL && "ctrl",
    bits & OPTION && "alt",
    bits & SHIFT && "shift",
    key,
  ]
    .filter(Boolean)
    .join("+");
}
