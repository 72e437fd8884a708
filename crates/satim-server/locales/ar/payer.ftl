# What a payer reads on the page of a link or of a bill. Every text may use { $shop }.

## Both pages

payer-languages = اللغة
payer-cards = يتم الدفع ببطاقة CIB أو الذهبية، على صفحة SATIM الآمنة.

## A bill

bill-page-title = فاتورتك
bill-page-preview = اطّلع على فاتورتك من { $shop } وسدّدها ببطاقة CIB أو الذهبية.
bill-page-for = باسم
bill-page-due = تاريخ الاستحقاق
bill-page-late = فات تاريخ الاستحقاق، وما زال بإمكانك تسديد هذه الفاتورة.
bill-page-corrected = صُحّح مبلغ هذه الفاتورة للتو من طرف { $shop }. يرجى التحقق من المبلغ الجديد قبل الدفع.
bill-page-pay = تسديد الفاتورة
bill-page-receipt = عرض الوصل
bill-paid-title = هذه الفاتورة مدفوعة
bill-paid-body = تم دفعها بالبطاقة، ولم يبقَ عليك شيء.
bill-settled-title = هذه الفاتورة مسدّدة
bill-settled-body = سُجّل تسديدها بوسيلة أخرى لدى { $shop }، ولم يبقَ عليك شيء.
bill-void-title = هذه الفاتورة ملغاة
bill-void-body = أُلغيت من طرف { $shop }، وليس عليك دفع أي شيء.

## A link

link-page-preview = ادفع لـ { $shop } ببطاقة CIB أو الذهبية.
link-page-price = السعر
link-page-unit-price = سعر الوحدة
link-page-places = الأماكن المتبقية
link-page-ends = متاح إلى غاية
link-page-quantity = الكمية
link-page-quantity-hint = من 1 إلى { $most }
link-page-amount = المبلغ بالدينار
link-page-suggested = مبالغ مقترحة
link-page-at-least = { $least } على الأقل
link-page-between = من { $least } إلى { $most }
link-page-name = الاسم واللقب
link-page-email = البريد الإلكتروني
link-page-phone = رقم الهاتف
link-page-optional = (اختياري)
link-page-continue = متابعة
link-page-next = سترى المبلغ الإجمالي قبل الدفع ببطاقة CIB أو الذهبية.
link-page-replaces = يبدو أن عملية دفع بدأت في هذا المتصفح لم تكتمل، وستلغيها هذه العملية. إذا كنت تريدهما معًا فأكمل الأولى قبل المتابعة.
link-page-confirm = لم يُخصم أي مبلغ. يرجى قراءة الرسالة أدناه قبل المتابعة.
link-page-paid = تم استلام الدفع الذي بدأ في هذا المتصفح. لا تتابع إلا إذا كنت تريد الدفع مرة أخرى.
link-page-sent = سبق استعمال هذه الاستمارة في عملية دفع. لا تتابع إلا إذا فشلت تلك العملية أو كنت تريد الدفع مرة أخرى.
link-page-changed = تغيّرت هذه الصفحة منذ فتحتها، ولم يُخصم أي مبلغ. يرجى التحقق من المبلغ قبل المتابعة.
link-page-unread = تعذّرت قراءة الاستمارة، ولم يُخصم أي مبلغ. يرجى ملؤها من جديد.

## What is wrong with a field

link-fault-missing = يرجى ملء هذه الخانة.
link-fault-line = اكتب سطرًا واحدًا لا يتجاوز { $most } حرف.
link-fault-phone = أدخل رقمًا واحدًا، مثل 0550000000.
link-fault-quantity = أدخل عددًا من 1 إلى { $most }.
link-fault-places = لم يبقَ هذا العدد من الأماكن. يمكنك حجز { $most } على الأكثر.
link-fault-least = يجب ألا يقل المبلغ عن { $least }.
link-fault-most = لا يمكن أن يتجاوز المبلغ { $most }.
link-fault-centimes = أدخل المبلغ بالدينار دون سنتيمات.
link-fault-two-amounts = اخترت مبلغًا وكتبت مبلغًا آخر. يرجى التحقق من هذا المبلغ ثم المتابعة.

## Why a link cannot be paid

link-paused-title = الدفع متوقف مؤقتًا
link-paused-body = الدفع لـ { $shop } عبر هذا الرابط متوقف حاليًا. يرجى فتحه لاحقًا.
link-ended-title = انتهت فترة الدفع
link-ended-body = انقضى آخر أجل للدفع. لأي استفسار، اتصل بـ { $shop }.
link-full-title = لم تبقَ أماكن
link-full-body = بيعت كل الأماكن. لأي استفسار، اتصل بـ { $shop }.
link-held-title = لا يوجد مكان شاغر حاليًا
link-held-body = يقوم أشخاص آخرون بدفع ثمن الأماكن الأخيرة. إذا لم يكملوا الدفع فستشغر أماكنهم. أعد المحاولة بعد بضع دقائق.
link-crowded-title = عمليات دفع كثيرة قيد الإنجاز
link-crowded-body = بدأت عمليات دفع كثيرة على هذا الرابط أو من شبكتك ولم تكتمل. لم يُخصم أي مبلغ. أعد المحاولة بعد قليل أو من اتصال آخر.
link-unchecked-title = تعذّر التحقق من آخر عملية دفع
link-unchecked-body = ربما اكتملت عملية دفع بدأت في هذا المتصفح، والبنك لا يجيب. أعد المحاولة بعد قليل.

## A payment of a link or of a bill that has ended unpaid

origin-expired-title = انتهت مهلة الدفع
origin-link-advice = لم يعد إتمام هذا الدفع ممكنًا. يمكنك بدء عملية جديدة.
origin-link-action = البدء من جديد
origin-bill-advice = لم يعد إتمام هذا الدفع ممكنًا. افتح فاتورتك لمعرفة المبلغ المستحق وتسديده.
origin-bill-exhausted = حفاظًا على أمانك، لا تقبل هذه الفاتورة محاولات أخرى حاليًا. أعد المحاولة بعد 24 ساعة، أو اتصل بـ { $shop }.
origin-bill-action = عرض الفاتورة
origin-abandoned-note = لم نستلم هذا الدفع. إذا كنت قد دفعت للتو على صفحة البنك، فتحقق مجددًا قبل بدء عملية أخرى.
