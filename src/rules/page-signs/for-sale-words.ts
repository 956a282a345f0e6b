import type { Vocabulary } from "./statements.ts";

/** Stands in for a domain name in a page's text, in every language. */
export const A_DOMAIN_NAME = "domainname";

/** How pages say that their domain is for sale, parked or lapsed. */
export const FOR_SALE_WORDS: Record<string, Vocabulary> = {
  English: {
    claims: `for sale, available for purchase, buy this domain, purchase this domain, is parked, has been parked,
      parked free, has expired, is expired, domain parked, parked domain, domain expired, get this domain, parked domain name on hostinger dns system,
      at auction, inquire about this domain`,
    subjects: `domain, this website, this web page, ${A_DOMAIN_NAME}`,
    appeals: "make an offer, make offer, buy now, get a price, related searches, renew now, lease to own",
    fillers:
      "the your name is may be might now currently available up premium and registration its owner by courtesy of",
  },
  German: {
    claims: "zum verkauf, zu verkaufen, domain kaufen, domain erwerben, geparkt, kann gekauft werden",
    subjects: "diese domain, die domain, domain zu verkaufen, diese website",
    appeals: "angebot abgeben, gebot abgeben, jetzt kaufen",
    fillers: "steht ist wird wurde möglicherweise vielleicht sie können",
  },
  French: {
    // A bare "domaine à vendre" is a vineyard.
    claims: "à vendre, en vente, acheter ce domaine, achetez ce domaine, a expiré, est parqué",
    subjects: "ce domaine, nom de domaine",
    appeals: "faire une offre",
    fillers: "le est peut être",
  },
  Spanish: {
    claims: "en venta, a la venta, se vende, comprar este dominio, compre este dominio, aparcado, ha caducado",
    subjects: "dominio",
    appeals: "hacer una oferta, haga una oferta",
    fillers: "el está puede estar nombre de",
  },
  Portuguese: {
    claims: "à venda, compre este domínio, comprar este domínio, estacionado",
    subjects: "domínio",
    appeals: "fazer uma oferta, faça uma oferta",
    fillers: "o esse está pode estar",
  },
  Italian: {
    claims: "in vendita, acquista questo dominio, parcheggiato",
    subjects: "dominio",
    appeals: "fai un'offerta",
    fillers: "il è potrebbe essere",
  },
  Dutch: {
    claims: "te koop, geparkeerd, koop deze domeinnaam",
    subjects: "domeinnaam, dit domein",
    appeals: "doe een bod",
    fillers: "de is staat mogelijk",
  },
  Polish: {
    claims: "na sprzedaż, do kupienia, kup tę domenę, zaparkowana",
    subjects: "domena, domenę",
    appeals: "złóż ofertę",
    fillers: "ta jest wystawiona",
  },
  Russian: {
    claims: "продаётся, выставлен на продажу, купить этот домен, припаркован, истёк",
    subjects: "домен, домена, доменное имя",
    appeals: "предложить цену",
    fillers: "это срок регистрации возможно",
  },
  Turkish: { claims: "satılık, satılıktır", subjects: "alan adı, domain", appeals: "teklif ver", fillers: "bu" },
  Japanese: {
    claims: "販売中, 売り出し中, 販売されています",
    subjects: "ドメイン",
    appeals: "",
    fillers: "この は です 名",
  },
  Chinese: {
    claims: "出售, 转让, 待售, 已过期",
    subjects: "域名, 網域",
    appeals: "",
    fillers: "此 该 本 这个 正在 中 可以",
  },
  Korean: { claims: "판매 중, 판매합니다", subjects: "도메인", appeals: "", fillers: "이 은 을 입니다" },
  Arabic: { claims: "للبيع", subjects: "النطاق, الدومين", appeals: "", fillers: "هذا معروض" },
  Indonesian: { claims: "dijual", subjects: "domain", appeals: "", fillers: "ini nama sedang" },
  Vietnamese: { claims: "rao bán, được bán, cần bán", subjects: "tên miền", appeals: "", fillers: "này đang" },
};
