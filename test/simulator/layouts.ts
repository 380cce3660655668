// What key codes 0 to 50 type. "·" is a key that types nothing by itself, such as a dead key.
const keys = (text) => [...text].map((key) => (key === "·" ? "" : key));

const us = keys("asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `");
const layout = (plain, shift, command = plain, latin = plain) => ({ plain, shift, command, latin });

export const LAYOUTS = {
  us: layout(us, keys('ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ"K:|<?NM>\t ~')),
  french: layout(
    keys("qsdfhgwxcv@bazeryt&é\"'§(-çè)!à$ou·ip\rljùkm·;=n,:\t <"),
    keys("QSDFHGWXCV#BAZERYT123465_97°80*OU·IP\rLJ%KM£.+N?/\t >"),
  ),
  russian: layout(keys("фыварпячсм>ийцукне123465=97-80ъщгхшз\rдоэлжёб/тью\t ]"), [], us, us),
};
