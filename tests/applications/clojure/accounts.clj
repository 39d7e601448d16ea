(require '[clojure.pprint :refer [pprint]] '[clojure.string :as string])

(defprotocol Described (describe [this]))
(defrecord Account [owner balance]
  Described
  (describe [_] (str (string/capitalize owner) " has " @balance)))

(def size (Long/parseLong (first *command-line-args*)))
(def accounts (mapv #(->Account (str "owner" %) (ref 1000N)) (range 8)))

(defmacro atomically [& steps] `(dosync ~@steps))

(defn transfer [n]
  (atomically (alter (:balance (accounts (mod n 8))) - n)
              (alter (:balance (accounts (mod (* n n) 8))) + n)))

(dorun (pmap #(run! transfer %) (partition 500 (range size))))
(pprint (map describe accounts))
(pprint (into (sorted-map) (frequencies (eduction (map #(mod (* % %) 7)) (range (* 20 size))))))
(println (.call (proxy [java.util.concurrent.Callable] [] (call [] (reduce *' (range 1 30))))))
(shutdown-agents)
