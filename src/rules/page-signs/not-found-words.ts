import { compileGrammar, type Vocabulary } from "./statements.ts";

/** How pages say that they are missing. To add a language, add an entry here and a heading to the tests. */
const NOT_FOUND_WORDS: Record<string, Vocabulary> = {
  English: {
    claims: `404, not found, not be found, cannot be found, can't be found, couldn't be found, wasn't found,
      can't find, cannot find, couldn't find, not find, didn't find, unable to find, can't seem to find,
      unable to locate, not be located, doesn't exist, not exist, no longer exists, doesn't seem to exist,
      no longer available, page isn't available, page is not available, page not available, no such page,
      page is missing, page missing, gone missing, has been removed, has been deleted, isn't here, page is gone,
      page unavailable, nothing here, nothing found, nothing was found, 410 gone`,
    subjects: "page, webpage, url, article, post, product, content, listing, video, story, blog",
    appeals: `sorry, oops, ooops, opps, whoops, uh oh, oh no, unfortunately, apologies, you requested,
      you're looking for, you are looking for, you were looking for,
      requested page, requested url, you tried, you were trying, you are trying, homepage, home page, go home,
      back home, back to home, return home, go to home, return to home, take me home, go back, mistyped`,
    fillers: `do does did the this that thats a an is are was were be been has have had it its we you youre your youve our but
      or and on at in of to for could can may might seems seem looks like appears anymore any more longer here
      there server site website web file document resource directory item address link reach access visit view asked
      what moved either hmm well very terribly im afraid really just`,
  },
  German: {
    claims: `nicht gefunden, existiert nicht, existiert leider nicht, nicht finden, gibt es nicht,
      gibt es leider nicht, nicht mehr verfügbar, nicht vorhanden, nicht auffindbar`,
    subjects: "seite, webseite, artikel, beitrag, inhalt, produkt",
    appeals: "leider, entschuldigung, tut uns leid, hoppla, huch, gesuchte, angeforderte, gewünschte, zur startseite",
    fillers: `fehler die diese der dieser das wurde konnte kann können konnten werden wir ist von ihnen dir sie du
      aufgerufene angefragte aber es datei dokument auf diesem server oder suchen`,
  },
  French: {
    claims: `introuvable, non trouvée, non trouvé, n'existe pas, n'existe plus, pas été trouvée, pas trouvé,
      pas être trouvée, pas pu être trouvée, pas trouver, impossible de trouver,
      inexistante, n'est plus disponible, ne trouvons pas`,
    subjects: "page, article, contenu, produit",
    appeals: "désolé, désolés, oups, vous cherchez, vous recherchez, demandée, à l'accueil, page d'accueil",
    fillers: "erreur la le cette cet ce que est n'a ne peut pu nous n'avons pouvons mais ou semble sommes recherchée",
  },
  Spanish: {
    claims: `no encontrada, no encontrado, no existe, no se encuentra, no se encontró, no se ha encontrado,
      no se puede encontrar, no se pudo encontrar, no se ha podido encontrar, no pudimos encontrar,
      no podemos encontrar, no encontramos, no hemos encontrado, no fue encontrada, página no está disponible, ya no está disponible`,
    subjects: "página, artículo, contenido, producto",
    appeals: "lo sentimos, vaya, buscas, busca, buscando, solicitada, al inicio, página de inicio",
    fillers: "la el esta esa este que estás pero parece usted o web",
  },
  Portuguese: {
    claims: `não encontrada, não encontrado, não existe, não foi encontrada, não pode ser encontrada,
      não pôde ser encontrada, não encontramos, não conseguimos encontrar, não foi possível encontrar`,
    subjects: "página, artigo, conteúdo, produto",
    appeals: "desculpe, lamentamos, opa, procura, procurando, solicitada, página inicial",
    fillers: "erro a o esta essa este que você está mas mais parece ou",
  },
  Italian: {
    claims: `non trovata, non trovato, non esiste, non è stata trovata, non può essere trovata,
      impossibile trovare, non riusciamo a trovare, non abbiamo trovato, inesistente, non è più disponibile`,
    subjects: "pagina, articolo, contenuto, prodotto",
    appeals: "spiacenti, ci dispiace, cercando, cerchi, richiesta, alla home",
    fillers: "errore la il questa che stai stavi siamo ma sembra o cercata",
  },
  Dutch: {
    claims: "niet gevonden, bestaat niet, niet worden gevonden, niet vinden, bestaat helaas niet",
    subjects: "pagina, artikel",
    appeals: "helaas, oeps, zoekt, opgevraagde, gevraagde",
    fillers: "fout de deze die het je u we wij is kan kon kunnen konden worden meer maar werd",
  },
  Polish: {
    claims: `nie znaleziono, nie znaleziona, nie istnieje, nie została znaleziona, nie została odnaleziona,
      nie odnaleziono, nie można znaleźć, nie możemy znaleźć, nie udało się znaleźć, nie ma takiej`,
    subjects: "strona, strony, artykuł",
    appeals: "przepraszamy, niestety, szukasz, żądana, żądanej, strony głównej, stronę główną",
    fillers: "błąd ta tej taka której ale już podana szukana szukanej o podanym adresie",
  },
  Russian: {
    claims:
      "не найдена, не найдено, не найден, не существует, не удалось найти, не можем найти, нет такой, страницы нет",
    subjects: "страница, страницы, страницу, статья, товар",
    appeals: "извините, к сожалению, упс, запрашиваемая, запрошенная, вы ищете, на главную",
    fillers: "ошибка эта этой такая такой данная которую но мы была больше или удалена вами документ на сайте",
  },
  Ukrainian: {
    claims: "не знайдено, не знайдена, не існує",
    subjects: "сторінка, сторінку, сторінки",
    appeals: "вибачте, на жаль, ви шукаєте, на головну",
    fillers: "помилка ця цю такої яку але",
  },
  Turkish: {
    claims: "bulunamadı, bulunamıyor, bulunmuyor, bulamadık, mevcut değil",
    subjects: "sayfa, sayfayı, içerik, ürün",
    appeals: "üzgünüz, maalesef, aradığınız, ana sayfaya, anasayfaya",
    fillers: "hata hatası bu böyle bir istenen ama artık",
  },
  Japanese: {
    claims: "見つかりません, みつかりません, 存在しません, 見つけることができません",
    subjects: "ページ, 記事",
    appeals: "申し訳, お探し, 指定された, トップページ, ホームに戻る",
    fillers: "エラー がはの この その でした ございません ありません おっと ファイル url",
  },
  Chinese: {
    claims: "未找到, 找不到, 不存在, 没有找到, 沒有找到, 没找到, 无法找到, 無法找到, 不见了, 不見了, 走丢了, 无法显示",
    subjects: "该页, 页面, 頁面, 网页, 網頁, 文章, 内容",
    appeals: "抱歉, 对不起, 對不起, 哎呀, 您访问, 你访问, 您要, 返回首页, 返回首頁, 回首頁",
    fillers: "哦 啦 了 呀 错误 錯誤 很 的 该 該 此 这个 這個 所 请求 查找 訪問 或已被删除 刪除 我们",
  },
  Korean: {
    claims: "찾을 수 없, 존재하지 않, 찾지 못",
    subjects: "페이지",
    appeals: "죄송, 요청하신, 찾으시는, 홈으로",
    fillers: "오류 에러 를 가 는 습니다 합니다 입니다 음 어요 했 해당 이 원하시는",
  },
  Arabic: {
    claims: "غير موجودة, غير موجود, لم يتم العثور, تعذر العثور, لا يمكن العثور, لم نتمكن من العثور",
    subjects: "الصفحة, صفحة",
    appeals: "عذرا, عفوا, نأسف, المطلوبة, تبحث عنها",
    fillers: "خطأ هذه على عليها التي",
  },
  Indonesian: {
    claims: "tidak ditemukan, tidak dapat ditemukan, tidak bisa ditemukan, tidak dapat menemukan, tidak ada",
    subjects: "halaman, laman",
    appeals: "maaf, anda cari, kamu cari, ke beranda",
    fillers: "kesalahan galat yang ini itu tersebut kami mohon diminta",
  },
  Vietnamese: {
    claims: "không tìm thấy, không tồn tại, không thể tìm thấy, không được tìm thấy",
    subjects: "trang",
    appeals: "xin lỗi, rất tiếc, bạn đang tìm, bạn yêu cầu, về trang chủ",
    fillers: "này đó mà kiếm chúng tôi web",
  },
  Swedish: {
    claims: "hittades inte, inte hittas, finns inte, inte hitta",
    subjects: "sidan, sida",
    appeals: "tyvärr, hoppsan, du söker, du letar efter, till startsidan",
    fillers: "fel den här kunde kan vi",
  },
  "Danish and Norwegian": {
    claims: "ikke fundet, ikke funnet, findes ikke, finnes ikke, ikke findes, fant ikke",
    subjects: "siden, side",
    appeals: "beklager, desværre, dessverre, til forsiden",
    fillers: "fejl feil denne blev ble kunne kan vi",
  },
  Finnish: {
    claims: "ei löytynyt, ei löydy",
    subjects: "sivua",
    appeals: "valitettavasti, etsimääsi",
    fillers: "virhe",
  },
  Hungarian: {
    claims: "nem található, nem létezik",
    subjects: "oldal",
    appeals: "sajnos, keresett",
    fillers: "hiba a az ez",
  },
  Romanian: {
    claims: "nu a fost găsită, nu există, negăsită",
    subjects: "pagina",
    appeals: "ne pare rău",
    fillers: "eroare această",
  },
  Greek: { claims: "δεν βρέθηκε, δεν υπάρχει", subjects: "σελίδα", appeals: "λυπούμαστε", fillers: "σφάλμα η αυτή" },
  Hebrew: { claims: "לא נמצא", subjects: "הדף, העמוד, דף, עמוד", appeals: "מצטערים, המבוקש", fillers: "שגיאה" },
  Persian: { claims: "پیدا نشد, یافت نشد", subjects: "صفحه, برگه", appeals: "مورد نظر", fillers: "خطای این شما" },
  Hindi: { claims: "नहीं मिला", subjects: "पेज, पृष्ठ", appeals: "क्षमा करें", fillers: "यह" },
  Thai: { claims: "ไม่พบ", subjects: "หน้า", appeals: "ขออภัย", fillers: "นี้ ที่คุณต้องการ เว็บ" },
  Catalan: {
    claims: "no trobada, no s'ha trobat, no existeix",
    subjects: "pàgina",
    appeals: "ho sentim",
    fillers: "la aquesta",
  },
  Slovak: {
    claims: "sa nenašla, nebola nájdená, nenájdená",
    subjects: "stránka",
    appeals: "ľutujeme",
    fillers: "chyba táto",
  },
  Bulgarian: {
    claims: "не е намерена, не съществува",
    subjects: "страницата, страница",
    appeals: "съжаляваме",
    fillers: "грешка тази",
  },
  Croatian: {
    claims: "nije pronađena, ne postoji",
    subjects: "stranica",
    appeals: "nažalost, tražena",
    fillers: "greška ova",
  },
  Czech: {
    claims: "nenalezena, nebyla nalezena, neexistuje",
    subjects: "stránka",
    appeals: "omlouváme se, bohužel, požadovaná, hledaná",
    fillers: "chyba tato ale",
  },
};

export const notFoundGrammar = compileGrammar(NOT_FOUND_WORDS, "404 error http oops ups ops sorry not found");
